package io.kanban.internal.engine.context;

import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.merge.MergeDao;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds and ends a task's queued merge. A task that never ran in a worktree costs no statement. */
public final class QueuedMerges {
    private QueuedMerges() {}

    /** False if the task certainly has no merge. A copy of a board has forgotten the hosts of its workspaces. */
    public static boolean mayHave(ReadContext context, TaskRow task) {
        return task.runCount > 0
                && (task.workspaceHost != null
                        || EffectiveSettings.hasWorktree(task.definition, context.lane(task.lane())))
                && context.transaction.format() >= 2;
    }

    public static Optional<MergeRow> of(ReadContext context, TaskRow task) {
        return mayHave(context, task)
                ? context.transaction.dao(MergeDao.class).find(task.id).filter(MergeRow::isQueued)
                : Optional.empty();
    }

    /** The tasks whose next run is a merge. */
    public static Set<Long> taskIds(ReadContext context) {
        return context.transaction.format() < 2
                ? Set.of()
                : context.transaction.dao(MergeDao.class).queued().stream()
                        .map(MergeRow::taskId)
                        .collect(Collectors.toSet());
    }

    /** Ends the approval, if there is one, so that the task's next run is its worker's again. */
    public static void withdraw(WriteContext write, TaskRow task) {
        if (mayHave(write, task)) {
            write.transaction.dao(MergeDao.class).end(task.id, "withdrawn");
        }
    }
}
