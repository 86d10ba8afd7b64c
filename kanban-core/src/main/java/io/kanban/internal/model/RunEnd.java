package io.kanban.internal.model;

import io.kanban.internal.text.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a run ends.
 *
 * @param permanent whether a failure ends the task whatever attempts it has left
 * @param delayMillis how long a deferral lasts
 */
public record RunEnd(RunOutcome outcome, @Nullable String error, boolean permanent, long delayMillis) {
    private static final int MOST_ERROR_CHARS = 65_536;

    public RunEnd {
        error = error == null ? null : Checks.storable(error, MOST_ERROR_CHARS);
    }

    public static RunEnd of(RunOutcome outcome, @Nullable String error) {
        return new RunEnd(outcome, error, false, 0);
    }

    public static RunEnd permanent(RunOutcome outcome, @Nullable String error) {
        return new RunEnd(outcome, error, true, 0);
    }

    public static RunEnd deferred(Duration delay) {
        return new RunEnd(
                RunOutcome.DEFERRED,
                null,
                false,
                Checks.notNegative("delay", delay).toMillis());
    }

    public static RunEnd blocked(String reason) {
        return of(RunOutcome.BLOCKED, Checks.someText("reason", reason));
    }
}
