package io.kanban.internal.rules;

import io.kanban.TaskStatus;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;

/**
 * What a task means to those that wait for it: its children, and its spawner. A task that is done stands for the
 * subtasks that it has not awaited, and they for theirs. So a child needs one edge, however many subtasks there are.
 */
public enum ParentState {
    SUCCEEDED(0, 0),
    OPEN(1, 0),
    BROKEN(0, 1),

    /** The task is done, one of its subtasks did not succeed, and another is unfinished. */
    OPEN_AND_BROKEN(1, 1);

    /** 1 if some work is unfinished, else 0. */
    public final int open;

    /** 1 if some work has ended without success, else 0. */
    public final int broken;

    ParentState(int open, int broken) {
        this.open = open;
        this.broken = broken;
    }

    public static ParentState of(TaskRow task) {
        if (task.status() != TaskStatus.DONE) {
            return task.status().isFinal() ? BROKEN : OPEN;
        }
        boolean unfinished = task.flow.has(FlowState.SUBTASKS_OPEN);
        if (task.flow.has(FlowState.SUBTASKS_BROKEN)) {
            return unfinished ? OPEN_AND_BROKEN : BROKEN;
        }
        return unfinished ? OPEN : SUCCEEDED;
    }

    /** Whether a child with this kind of dependency is skipped. */
    public boolean skips(boolean mustSucceed) {
        return mustSucceed && broken > 0;
    }
}
