package io.kanban.internal.engine.flow;

import io.kanban.EventKinds;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.runs.RunFinisher;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.dao.BatchDao;
import io.kanban.internal.store.flow.SubtaskDao;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Walks a task's subtasks at every depth, without recursion. */
public final class SubtaskTree {
    private static final int CHUNK = 1_024;

    private SubtaskTree() {}

    /** The task's parents, and the subtasks that count as its parents, by rising id. */
    public static List<Long> parentsOf(ReadContext context, long id) {
        context.requireTask(id);
        return withCountedSubtasks(
                context,
                context.edges.toChildren(List.of(id)).stream().map(Edge::parent).toList());
    }

    /** These parents, and the subtasks that count as parents with them, by rising id. */
    public static List<Long> withCountedSubtasks(ReadContext context, List<Long> parents) {
        List<Long> counted = below(context, parents, task -> task.status() == TaskStatus.DONE, SubtaskDao::unawaited);
        return Stream.concat(parents.stream(), counted.stream())
                .sorted()
                .distinct()
                .toList();
    }

    /** The spawner of each of these tasks that is a subtask. */
    public static Map<Long, Long> spawnersOf(ReadContext context, List<Long> ids) {
        Map<Long, Long> spawners = new HashMap<>();
        if (context.transaction.format() >= 2) {
            chunks(ids)
                    .forEach(chunk -> spawners.putAll(
                            context.transaction.dao(SubtaskDao.class).spawnersOf(chunk)));
        }
        return spawners;
    }

    /**
     * Locks the subtasks that a cancel of these tasks would reach. A subtask that ends locks itself and then its spawner,
     * so a cancel that took the spawner first would deadlock with the workers again and again.
     */
    public static void lockBeforeCancel(WriteContext write, List<Long> ids) {
        if (write.transaction.dialect().writersOverlap()) {
            List<List<Long>> chunks = chunks(below(write, ids, task -> true, SubtaskDao::unfinishedOrSpawners));
            Collections.reverse(chunks);
            chunks.forEach(write.tasks::lockOutlines);
        }
    }

    /** Whether a cancel would find a subtask of this task that is unfinished. */
    public static boolean anyUnfinishedBelow(ReadContext context, TaskRow spawner) {
        return chunks(below(context, List.of(spawner.id), task -> true, SubtaskDao::unfinishedOrSpawners)).stream()
                .flatMap(chunk -> context.tasks.readOutlines(chunk).stream())
                .anyMatch(task -> !task.status().isFinal());
    }

    /** Cancels the unfinished subtasks of a locked task. Nothing may be left to flush. */
    public static void cancelBelow(WriteContext write, long spawner) {
        cancelWithSubtasks(write, write.transaction.dao(SubtaskDao.class).unfinishedOrSpawners(spawner));
    }

    static void cancelWithSubtasks(WriteContext write, List<Long> subtasks) {

        // A level is read only once its spawners are locked, so that none of them can add to it.
        for (List<Long> level = subtasks;
                !level.isEmpty();
                level = next(write, level, task -> true, SubtaskDao::unfinishedOrSpawners)) {
            for (List<Long> chunk : chunks(level)) {
                cancel(write, chunk);
            }
        }
    }

    /**
     * Takes those of these forgotten subtasks, and of theirs, that ended without success out of their batch. Others
     * replace them, and the batch could otherwise never succeed. Nothing may be left to flush.
     */
    static void leaveBatch(WriteContext write, List<Long> forgotten) {
        List<Long> all = new ArrayList<>(forgotten);
        all.addAll(below(write, forgotten, task -> true, SubtaskDao::all));
        BatchDao batches = write.transaction.dao(BatchDao.class);
        for (List<Long> chunk : chunks(all)) {
            List<Long> unsuccessful = batches.unsuccessfulMembers(chunk);
            if (!unsuccessful.isEmpty()) {
                write.tasks.lockOutlines(unsuccessful);
                batches.leave(unsuccessful, write.now);
                unsuccessful.forEach(id -> write.event(id, null, EventKinds.EDITED, Map.of("fields", "batch")));
            }
        }
    }

    /** Queues again the subtasks that were cancelled together with these tasks. Nothing may be left to flush. */
    static void restoreBelow(WriteContext write, List<Long> spawners) {
        for (List<Long> chunk : chunks(below(write, spawners, task -> true, SubtaskDao::cancelledWithSpawner))) {
            List<TaskRow> tasks = write.tasks.lockOutlines(chunk);
            tasks.removeIf(task -> task.status() != TaskStatus.CANCELLED || task.archived);
            for (TaskRow task : tasks) {
                Replay.endIfSucceeded(write, task);
                move(write, task, Readiness.derive(task, write.now), "retried");
            }
            write.tasks.updateReadiness(tasks);
            write.transaction.dao(SubtaskDao.class).markRestored(chunk);
            write.flush();
        }
    }

    private static void cancel(WriteContext write, List<Long> ids) {
        List<TaskRow> tasks = write.tasks.lockOutlines(ids);
        List<Long> marked = new ArrayList<>();
        List<TaskRow> waiting = new ArrayList<>();

        for (TaskRow task : tasks) {

            // A retry must not promote an idea, and must pass through a done task to reach the subtasks below it.
            if (task.status().isFinal() ? task.status() == TaskStatus.DONE : task.status() != TaskStatus.TRIAGE) {
                marked.add(task.id);
            }
            RunRow run = task.status() == TaskStatus.RUNNING
                    ? write.runs.holdingOf(List.of(task.id)).get(task.id)
                    : null;
            if (run != null) {
                RunFinisher.settle(write, write.lock(task.id), run, RunEnd.of(RunOutcome.CANCELLED, null));
            } else if (!task.status().isFinal()) {
                move(write, task, TaskStatus.CANCELLED, "cancelled");
                waiting.add(task);
            }
        }
        write.tasks.updateReadiness(waiting);
        write.transaction.dao(SubtaskDao.class).markCancelledWithSpawner(marked);
        write.flush();
    }

    /** Like {@link WriteContext#move}, for an outline, which the caller writes. */
    private static void move(WriteContext write, TaskRow task, TaskStatus to, String eventKind) {
        write.setStatus(task, to);
        write.touch(task);
        write.event(
                task.id,
                null,
                eventKind,
                Map.of("status", to.toString(), "spawner", Objects.requireNonNull(task.flow.spawnerId())));
    }

    /** The chosen subtasks of those tasks that pass the test, then theirs, and so on. */
    private static List<Long> below(
            ReadContext context,
            List<Long> ids,
            Predicate<TaskRow> test,
            BiFunction<SubtaskDao, Long, List<Long>> choice) {
        List<Long> all = new ArrayList<>();
        for (List<Long> level = next(context, ids, test, choice);
                !level.isEmpty();
                level = next(context, level, test, choice)) {
            all.addAll(level);
        }
        return all;
    }

    private static List<Long> next(
            ReadContext context,
            List<Long> ids,
            Predicate<TaskRow> test,
            BiFunction<SubtaskDao, Long, List<Long>> choice) {
        List<Long> level = new ArrayList<>();
        for (List<Long> chunk : chunks(ids)) {
            for (TaskRow task : context.tasks.readOutlines(chunk)) {
                if (task.flow.has(FlowState.USED) && test.test(task)) {
                    level.addAll(choice.apply(context.transaction.dao(SubtaskDao.class), task.id));
                }
            }
        }
        return level;
    }

    private static List<List<Long>> chunks(List<Long> ids) {
        List<List<Long>> chunks = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += CHUNK) {
            chunks.add(ids.subList(from, Math.min(ids.size(), from + CHUNK)));
        }
        return chunks;
    }
}
