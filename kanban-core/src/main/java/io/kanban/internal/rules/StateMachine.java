package io.kanban.internal.rules;

import io.kanban.TaskStatus;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;

/** The one place where a task's status is assigned. */
public final class StateMachine {
    private StateMachine() {}

    /** Moves the task, and keeps the times that follow from its status. An illegal move is a bug in the caller. */
    public static void move(TaskRow task, TaskStatus to, long now) {
        TaskStatus from = task.status();
        if (from != to && !allows(from, to)) {
            throw new IllegalStateException("task " + task.id + " cannot go from " + from + " to " + to);
        }
        task.assignStatus(to);
        if (to != TaskStatus.TODO) {
            task.flow.wake();
        }
        if ((to == TaskStatus.DONE || to == TaskStatus.REVIEW) && task.flow.has(FlowState.USED)) {
            task.flow.set(FlowState.SUCCEEDED, true);
        }
        if (to == TaskStatus.READY) {
            task.readyAt = task.readyAt == null ? now : Math.min(task.readyAt, now);
        } else {
            task.readyAt = to == TaskStatus.TODO && task.openParents == 0 ? Readiness.dueAt(task) : null;
        }
        if (to != TaskStatus.TODO) {
            task.retryAt = null;
        }
        if (!to.isFinal()) {
            task.finishedAt = null;
            task.archived = false;
        } else if (from != to) {
            task.finishedAt = now;
        }
    }

    static boolean allows(TaskStatus from, TaskStatus to) {
        if (from.isFinal()) {
            return Readiness.isDerived(to);
        }
        return switch (to) {
            case TODO, READY, SKIPPED, CANCELLED, DONE -> true;
            case TRIAGE -> Readiness.isDerived(from);
            case RUNNING -> from == TaskStatus.READY || from == TaskStatus.TODO;
            case BLOCKED -> Readiness.isDerived(from) || from == TaskStatus.RUNNING;
            case REVIEW -> from != TaskStatus.TRIAGE;
            case FAILED -> from == TaskStatus.RUNNING;
        };
    }
}
