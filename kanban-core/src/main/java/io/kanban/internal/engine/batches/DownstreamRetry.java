package io.kanban.internal.engine.batches;

import io.kanban.RetryOptions;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.SubtaskTree;
import io.kanban.internal.engine.tasks.OperatorMoves;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.IdSet;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.flow.SubtaskDao;
import io.kanban.internal.store.flow.WaitDao;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Retries tasks and everything that depends on them. It does so in one transaction, because a crash in between would
 * leave results that were worked out from the old input, and nothing to show which those are.
 */
public final class DownstreamRetry {
    private final WriteContext write;
    private final RetryOptions options;
    private final IdSet passedEarlier;
    private final IdSet passed = new IdSet();
    private final IdSet bypassed = new IdSet();
    private final IdSet retried = new IdSet();

    /** @param passedEarlier the {@link #passed} of the earlier transactions of the same command */
    DownstreamRetry(WriteContext write, RetryOptions options, IdSet passedEarlier) {
        this.write = write;
        this.options = options.force();
        this.passedEarlier = passedEarlier;
    }

    public static void retry(WriteContext write, List<Long> ids, RetryOptions options) {
        new DownstreamRetry(write, options, new IdSet()).from(ids);
    }

    DownstreamRetry from(List<Long> ids) {
        new OperatorMoves(write).retry(ids, options);
        ids.forEach(retried::add);
        ids.forEach(passed::add);
        List<Long> generation = ids;
        while (!generation.isEmpty()) {
            List<Long> next = new ArrayList<>();
            for (List<Long> parents : KeySlices.of(generation)) {
                Set<Long> spawners = spawnersThatAwaited(parents, next);
                List<Long> children = Stream.concat(
                                write.edges.fromParents(parents).stream().map(Edge::child), spawners.stream())
                        .filter(child -> !passed.contains(child))
                        .sorted()
                        .distinct()
                        .toList();
                KeySlices.of(children).forEach(slice -> visit(slice, next));
                // A spawner that has not succeeded replays its answers, and would go on without the new outcome.
                spawners.forEach(id -> write.transaction.dao(WaitDao.class).deleteAnswersAboutSubtasks(id));
            }
            generation = next;
        }
        return this;
    }

    /** The tasks whose descendants have been dealt with. */
    IdSet passed() {
        return passed;
    }

    /** The tasks that it began from, and the descendants that had ended or were in review. */
    IdSet retried() {
        return retried;
    }

    /**
     * A spawner that awaited a subtask has used its outcome, and so depends on it. One that did not await it stays as it
     * is, but its dependants count the subtask as a parent, so it joins {@code next}.
     */
    private Set<Long> spawnersThatAwaited(List<Long> ids, List<Long> next) {
        Set<Long> spawners = new TreeSet<>();
        SubtaskTree.spawnersOf(write, ids).forEach((subtask, spawner) -> {
            if (write.transaction.dao(SubtaskDao.class).awaited(subtask).orElse(0) > 0) {
                spawners.add(spawner);
            } else if (!passed.contains(spawner) && bypassed.add(spawner)) {
                next.add(spawner);
            }
        });
        return spawners;
    }

    private void visit(List<Long> ids, List<Long> next) {
        List<Long> ended = new ArrayList<>();
        Set<Long> approved = QueuedMerges.taskIds(write);
        for (TaskRow task : write.tasks.lockOutlines(ids)) {
            TaskStatus status = task.status();
            if (status == TaskStatus.RUNNING) {
                throw WriteContext.wrongStatus(
                        task,
                        write.now,
                        "and it depends on a task that would run again",
                        "Wait for it to end, or cancel it, and then retry.");
            }
            // Another parent keeps it from running. If that one is retried too, the walk comes here again.
            boolean staysSkipped = status == TaskStatus.SKIPPED && task.brokenParents > 0;
            if (staysSkipped || (status == TaskStatus.TODO && passedEarlier.contains(task.id))) {
                continue;
            }
            if (status.isFinal() || status == TaskStatus.REVIEW || approved.contains(task.id)) {
                ended.add(task.id);
                retried.add(task.id);
            }
            passed.add(task.id);
            next.add(task.id);
        }
        if (!ended.isEmpty()) {
            OperatorMoves moves = new OperatorMoves(write);
            for (List<Long> group : TaskGroups.of(write, ended)) {
                write.lockAll(group).forEach(task -> moves.rerun(task, options));
                write.flush();
            }
        }
    }
}
