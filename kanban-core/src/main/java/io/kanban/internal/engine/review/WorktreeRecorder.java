package io.kanban.internal.engine.review;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.merge.MergeDao;
import io.kanban.internal.store.merge.WorktreeDao;
import java.util.List;
import java.util.Map;

/** Records on the board what a dispatcher did with git, and comments on the tasks that should hear of it. */
final class WorktreeRecorder {
    private WorktreeRecorder() {}

    static void recordWorktree(WriteContext write, long taskId, long runId, WorktreeState state, boolean succeeded) {
        WorktreeDao worktrees = write.transaction.dao(WorktreeDao.class);
        List<TaskRow> found = write.tasks.lock(List.of(taskId));
        if (found.isEmpty() || worktrees.eventsOfRun(taskId, runId) > 0) {
            return;
        }
        String before = worktrees.latest(taskId).map(WorktreeState::head).orElse(state.base());
        write.event(taskId, runId, WorktreeState.EVENT, state.eventData());
        if (succeeded && !state.uncommitted().isEmpty()) {
            write.comment(
                    taskId,
                    "The worktree has uncommitted changes: " + String.join(", ", state.uncommitted())
                            + ". They are not on branch " + state.branch()
                            + ", so neither a merge nor a task that starts"
                            + " from it gets them. Commit them, or give the task --commit.");
        }
        if (found.get(0).runCount > 1 && !before.equals(state.head())) {
            tellDependants(write, taskId, state);
        }
    }

    static void recordLanding(WriteContext write, MergeRow merge, String onto, String landed) {
        for (TaskRow task : write.tasks.lock(List.of(merge.taskId()))) {
            if (write.transaction.dao(MergeDao.class).land(task.id, merge.approved(), merge.target(), onto, landed)) {
                write.event(task.id, null, "landed", Map.of("into", merge.target(), "commit", landed));
                if (task.status() != TaskStatus.RUNNING) {
                    write.comment(
                            task.id,
                            "It was too late to stop the merge: the work is in " + merge.target() + " as " + landed
                                    + ".");
                }
            }
        }
    }

    private static void tellDependants(WriteContext write, long parent, WorktreeState state) {
        String stacked = Definition.TASK_WORKTREE + parent;
        List<Long> started = write.transaction.dao(WorktreeDao.class).startedDependants(parent, stacked);
        for (TaskRow child : write.tasks.lock(started)) {
            String workspace = EffectiveSettings.workspace(child.definition, write.lane(child.lane()));
            if (stacked.equals(workspace) || Definition.PARENTS_WORKTREE.equals(workspace)) {
                write.comment(
                        child.id,
                        "Task " + parent + " was reworked after this task started from its branch, so"
                                + " this worktree has the old code. The next attempt merges the new commits, or run `git merge "
                                + state.branch() + "` in the worktree.");
            }
        }
    }
}
