package io.kanban.internal.rules;

import io.kanban.TaskStatus;
import io.kanban.internal.model.TaskRow;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a task that is not running may run, from the state of its parents, its start time and its back-off.
 */
public final class Readiness {
    private Readiness() {}

    /** Whether the status follows from parents and time alone. */
    public static boolean isDerived(TaskStatus status) {
        return status == TaskStatus.TODO || status == TaskStatus.READY || status == TaskStatus.SKIPPED;
    }

    /** Whether the counts of parents let the task start. They decide, whatever its stored status says. */
    public static boolean parentsAllow(TaskRow task) {
        return task.openParents == 0 && task.brokenParents == 0;
    }

    /** Skipped, todo or ready. */
    public static TaskStatus derive(TaskRow task, long now) {
        if (task.brokenParents > 0) {
            return TaskStatus.SKIPPED;
        }
        Long dueAt = dueAt(task);
        return task.openParents > 0 || (dueAt != null && dueAt > now) ? TaskStatus.TODO : TaskStatus.READY;
    }

    /** The later of the start time and the end of the back-off. */
    public static @Nullable Long dueAt(TaskRow task) {
        Long notBefore = task.definition.notBefore;
        Long retryAt = task.retryAt;
        if (notBefore == null || retryAt == null) {
            return notBefore == null ? retryAt : notBefore;
        }
        return Math.max(notBefore, retryAt);
    }

    /** What a parent in this status adds to its child's count of open parents. */
    public static int opens(TaskStatus parent) {
        return parent.isFinal() ? 0 : 1;
    }

    /** What a parent in this status adds to its child's count of broken parents. */
    public static int breaks(TaskStatus parent, boolean mustSucceed) {
        return mustSucceed && parent.isFinal() && parent != TaskStatus.DONE ? 1 : 0;
    }

    /** Whether a parent's move changes anything for its children. */
    public static boolean concernsChildren(TaskStatus from, TaskStatus to) {
        return opens(from) != opens(to) || breaks(from, true) != breaks(to, true);
    }

    /** Counts an edge from a parent in this status in ({@code sign} 1) or out (-1). */
    public static void countParent(TaskRow child, TaskStatus parent, boolean mustSucceed, int sign) {
        child.parentCount += sign;
        child.openParents += sign * opens(parent);
        child.brokenParents += sign * breaks(parent, mustSucceed);
    }

    /**
     * The status after the counts of parents changed. A task that has started, or that a person holds, stays. So does
     * one that was imported as skipped, with no broken parent whose repair could restore it.
     */
    public static TaskStatus afterParentsChanged(TaskRow task, boolean wasBroken, long now) {
        boolean stays = !isDerived(task.status()) || (task.status() == TaskStatus.SKIPPED && !wasBroken);
        return stays ? task.status() : derive(task, now);
    }
}
