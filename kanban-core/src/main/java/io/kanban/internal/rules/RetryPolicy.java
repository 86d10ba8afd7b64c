package io.kanban.internal.rules;

import io.kanban.BackoffPolicies;
import io.kanban.TaskStatus;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.TaskRow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a task when its run ends, such as whether it runs again, and after how long. */
public final class RetryPolicy {
    public static final int MOST_FREE_RETURNS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 3_600_000;
    private static final double JITTER = 0.25;

    private RetryPolicy() {}

    /**
     * Updates the task's counts, pause and error, and returns the status that it takes.
     *
     * @param pauseFrom when a back-off starts: now, or a vanished worker's last sign of life
     * @param chance from 0 to 1
     */
    public static TaskStatus settle(
            TaskRow task, LaneRow lane, RunEnd ending, long now, long pauseFrom, double chance) {
        RunOutcome outcome = ending.outcome();
        boolean freeReturn = outcome == RunOutcome.RELEASED || outcome == RunOutcome.DEFERRED;
        task.freeReturns = freeReturn ? task.freeReturns + 1 : 0;
        int maxAttempts = EffectiveSettings.maxAttempts(task.definition, lane);
        return switch (outcome) {
            case COMPLETED -> {
                task.lastError = null;
                yield EffectiveSettings.review(task.definition, lane) ? TaskStatus.REVIEW : TaskStatus.DONE;
            }
            case MERGED -> {
                task.lastError = null;
                yield TaskStatus.DONE;
            }
            case SENT_BACK -> {
                task.lastError = ending.error();
                yield Readiness.derive(task, now);
            }
            case CANCELLED -> TaskStatus.CANCELLED;
            case SUSPENDED -> Readiness.derive(task, now);
            case BLOCKED -> block(task, ending.error());
            case INTERRUPTED ->
                maxAttempts == 1
                        ? block(task, "interrupted, and it allows only one attempt: check whether it is safe to rerun")
                        : Readiness.derive(task, now);
            case RELEASED, DEFERRED -> {
                task.retryAt = outcome == RunOutcome.DEFERRED ? now + ending.delayMillis() : null;
                yield task.freeReturns >= MOST_FREE_RETURNS
                        ? block(task, "released or deferred " + MOST_FREE_RETURNS + " times in a row")
                        : Readiness.derive(task, now);
            }
            case FAILED, CRASHED, TIMED_OUT, EXPIRED, SPAWN_FAILED -> {
                task.attempts++;
                task.lastError = Objects.requireNonNullElse(ending.error(), outcome.text());
                if (ending.permanent() || task.attempts >= maxAttempts) {
                    yield TaskStatus.FAILED;
                }
                long first = EffectiveSettings.backoffMillis(task.definition, lane);
                task.retryAt = pauseFrom + backoff(lane, first, task.attempts, chance);
                yield Readiness.derive(task, now);
            }
        };
    }

    /** The first pause, doubled so many times, and up to a quarter longer. Only a longer first pause exceeds an hour. */
    public static long pause(long firstMillis, int doublings, double chance) {
        return backoff(new LaneRow(""), firstMillis, doublings + 1, chance);
    }

    /** The pause after so many attempts, by the lane's policy and under its ceiling. */
    private static long backoff(LaneRow lane, long firstMillis, int attempts, double chance) {
        double factor = switch (Objects.requireNonNullElse(lane.backoffPolicy, BackoffPolicies.EXPONENTIAL)) {
            case BackoffPolicies.FIXED -> 1;
            case BackoffPolicies.LINEAR -> attempts * (1 + JITTER * chance);
            default -> Math.pow(2, Math.min(attempts - 1, 62)) * (1 + JITTER * chance);
        };
        long ceiling = Objects.requireNonNullElse(lane.maxBackoffMillis, Math.max(firstMillis, LONGEST_PAUSE_MILLIS));
        return (long) Math.min(firstMillis * factor, (double) ceiling);
    }

    private static TaskStatus block(TaskRow task, @Nullable String reason) {
        task.lastError = reason;
        return TaskStatus.BLOCKED;
    }
}
