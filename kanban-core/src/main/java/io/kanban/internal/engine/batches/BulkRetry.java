package io.kanban.internal.engine.batches;

import io.kanban.BulkChange;
import io.kanban.RetryOptions;
import io.kanban.TaskQuery;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.tasks.OperatorMoves;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.IdSet;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.flow.SubtaskDao;
import java.util.List;

/**
 * Retries all of a query's matches. Parents go first, so that no child starts again on the old result of a parent that
 * is about to be rerun.
 */
public final class BulkRetry {
    private final RetryOptions options;
    private final BulkChanger changer;
    private final IdSet passed = new IdSet();

    private record GroupRetry(IdSet retried, IdSet passed) {}

    private BulkRetry(Engine engine, TaskQuery query, RetryOptions options) {
        this.options = options;
        this.changer = new BulkChanger(engine, query, task -> canRetry(task, options));
    }

    public static BulkChange retry(Engine engine, TaskQuery query, RetryOptions options) {
        BulkRetry retry = new BulkRetry(engine, query, options);
        retry.changer.changeMatches(false, retry::retryGroup);
        return retry.changer.result();
    }

    private static boolean canRetry(TaskRow task, RetryOptions options) {
        return switch (task.status()) {
            case FAILED, CANCELLED -> true;
            case DONE -> options.isForced();
            // A task that was skipped for a parent comes back with that parent. One that was imported as skipped has
            // none.
            case SKIPPED -> options.isForced() && task.brokenParents == 0;
            default -> false;
        };
    }

    private void retryGroup(List<Long> ids) {
        GroupRetry group = changer.write(ids, this::retryInTurns);
        passed.addAll(group.passed());
        changer.noteChanged(group.retried().inOrder(false));
    }

    /** Retrying a spawner can restore or replace its subtasks, so the tasks that follow one are judged again. */
    private GroupRetry retryInTurns(WriteContext write, List<TaskRow> tasks) {
        GroupRetry group = new GroupRetry(new IdSet(), new IdSet());
        int from = 0;
        for (int to = 1; to <= tasks.size(); to++) {
            if (to == tasks.size() || tasks.get(to - 1).flow.has(FlowState.USED)) {
                retryTurn(
                        write,
                        tasks.subList(from, to).stream().map(task -> task.id).toList(),
                        group);
                from = to;
            }
        }
        return group;
    }

    private void retryTurn(WriteContext write, List<Long> matches, GroupRetry group) {
        List<Long> ids = write.tasks.readOutlines(matches).stream()
                .filter(task -> canRetry(task, options) && !isReplaced(write, task))
                .map(task -> task.id)
                .toList();
        if (options.isDownstream()) {
            DownstreamRetry walk = new DownstreamRetry(write, options, passed).from(ids);
            group.retried().addAll(walk.retried());
            group.passed().addAll(walk.passed());
        } else {
            new OperatorMoves(write).retry(ids, options);
            ids.forEach(group.retried()::add);
        }
    }

    /**
     * Whether it is a subtask, at any depth, that its spawner has forgotten. The spawner's next run makes a new one, so
     * retrying the old one too would do the work twice.
     */
    private static boolean isReplaced(WriteContext write, TaskRow first) {
        List<TaskRow> level = List.of(first);
        while (!level.isEmpty()) {
            TaskRow task = level.get(0);
            Long above = task.flow.spawnerId();
            level = above == null ? List.of() : write.tasks.readOutlines(List.of(above));
            // If gc has removed the spawner, nothing will replace the task.
            if (!level.isEmpty()
                    && write.transaction.dao(SubtaskDao.class).awaited(task.id).isEmpty()) {
                return true;
            }
        }
        return false;
    }
}
