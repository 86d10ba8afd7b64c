package io.kanban.internal.rules;

import io.kanban.TaskStatus;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;

/**
 * Corrects stored times after the clock was set back. A lease or a back-off is stored as the time at which it ends, so
 * setting the clock back would make it last longer. Such a row seems to have been written in the future, and its times
 * are moved back as if it had been written now. A start time that a user gave names an instant, and is left alone.
 */
public final class ClockSteps {
    /** Hosts read a server's clock with small errors, which are no step. */
    public static final long TOLERANCE_MILLIS = 1_000;

    private ClockSteps() {}

    /** Moves the end of a waiting task's back-off or deferral. Returns whether it did. */
    public static boolean followPause(TaskRow task, long now) {
        Long retryAt = task.retryAt;
        long step = task.updatedAt - now;
        if (retryAt == null || task.status() != TaskStatus.TODO || step <= TOLERANCE_MILLIS) {
            return false;
        }
        task.retryAt = retryAt - step;
        task.updatedAt = now;
        task.readyAt = task.readyAt == null ? null : Readiness.dueAt(task);
        return true;
    }

    /** Whether the run was started or renewed in the future. */
    public static boolean isAhead(RunRow run, long now) {
        return lastSignOfLife(run) - now > TOLERANCE_MILLIS;
    }

    /** Moves a run that {@link #isAhead}. A dispatcher times its own runs, so only their leases move. */
    public static void followRun(RunRow run, long now) {
        long step = lastSignOfLife(run) - now;
        if (!run.dispatched) {
            run.startedAt -= step;
            run.deadline = run.deadline == null ? null : run.deadline - step;
        }
        run.renew(now);
    }

    /** Whether the lane has longer to cool than any cool-down takes. */
    public static boolean isAhead(LaneRow lane, long now) {
        return lane.coolsAt(now + ExitRules.COOL_DOWN_MILLIS + TOLERANCE_MILLIS);
    }

    private static long lastSignOfLife(RunRow run) {
        long renewedAt = run.leaseExpiresAt - run.leaseMillis;
        return run.dispatched ? renewedAt : Math.max(renewedAt, run.startedAt);
    }
}
