package io.kanban.internal.rules;

import io.kanban.TaskStatus;
import io.kanban.internal.model.TaskRow;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a task that is not running may run, from the state of its parents, its start time and its back-off.
 */
public final class Readiness {
    /** The statuses of an unfinished task that only a person can move on. */
    public static final Set<TaskStatus> NEEDING_A_PERSON =
            Collections.unmodifiableSet(EnumSet.of(TaskStatus.TRIAGE, TaskStatus.BLOCKED, TaskStatus.REVIEW));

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

    /** The latest of the start time, the end of the back-off and the end of a suspension. */
    public static @Nullable Long dueAt(TaskRow task) {
        return later(later(task.definition.notBefore, task.retryAt), task.flow.wakeAt());
    }

    private static @Nullable Long later(@Nullable Long one, @Nullable Long other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return Math.max(one, other);
    }

    /** Counts an edge from a parent in this state in ({@code sign} 1) or out (-1). */
    public static void countParent(TaskRow child, ParentState parent, boolean mustSucceed, int sign) {
        child.parentCount += sign;
        child.openParents += sign * parent.open;
        child.brokenParents += parent.skips(mustSucceed) ? sign : 0;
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
