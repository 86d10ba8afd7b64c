package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.MonotonicClock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An attempt's timeout. Time in which the attempt only waited for its dispatcher does not count against it. */
final class TimeLimit {
    /** An attempt's thread checks far more often than this, so a longer gap means that the dispatcher was suspended. */
    private static final long SUSPENDED_MILLIS = 500;

    private final @Nullable Duration timeout;
    private final AttemptControl control;
    private long began;
    private long waited;
    private long lookedAt;

    TimeLimit(@Nullable Duration timeout, AttemptControl control) {
        this.timeout = timeout;
        this.control = control;
    }

    void start(long beganMillis) {
        began = beganMillis;
        waited = 0;
        discount(0);
    }

    long began() {
        return began;
    }

    /** The total time that does not count against the timeout. */
    long waited() {
        return waited;
    }

    void discount(long millis) {
        lookedAt = MonotonicClock.now();
        waited += millis;
        if (timeout != null) {
            control.timesOutAt(began + waited + timeout.toMillis());
        }
    }

    /**
     * Discounts any time since the last call for which the dispatcher was suspended. Call it often while a command is
     * being prepared.
     */
    void discountSuspension(long pausedMillis) {
        long lost = MonotonicClock.now() - lookedAt - pausedMillis;
        discount(lost > SUSPENDED_MILLIS ? lost : 0);
    }
}
