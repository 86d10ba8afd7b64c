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
public record Ending(RunOutcome outcome, @Nullable String error, boolean permanent, long delayMillis) {
    private static final int MOST_ERROR_CHARS = 65_536;

    public Ending {
        error = error == null ? null : Checks.storable(error, MOST_ERROR_CHARS);
    }

    public static Ending of(RunOutcome outcome, @Nullable String error) {
        return new Ending(outcome, error, false, 0);
    }

    public static Ending permanent(RunOutcome outcome, @Nullable String error) {
        return new Ending(outcome, error, true, 0);
    }

    public static Ending deferred(Duration delay) {
        return new Ending(
                RunOutcome.DEFERRED,
                null,
                false,
                Checks.notNegative("delay", delay).toMillis());
    }

    public static Ending blocked(String reason) {
        return of(RunOutcome.BLOCKED, Checks.someText("reason", reason));
    }
}
