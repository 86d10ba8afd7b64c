package io.kanban.internal.engine.context;

import io.kanban.BoardUnusableException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import io.kanban.internal.rules.WorkerSilence;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Remembers whether this process was lately unable to use the board. If so, others probably were too. */
final class OutageMemory {
    /** A call that takes this long has probably waited an outage out. */
    static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long RECENT_NANOS = TimeUnit.MILLISECONDS.toNanos(WorkerSilence.MISSED_MILLIS);

    private volatile long lastTroubleAt = System.nanoTime() - RECENT_NANOS;

    <T> T watch(Supplier<T> call) {
        long start = System.nanoTime();
        try {
            T result = call.get();
            if (System.nanoTime() - start >= SLOW_NANOS) {
                lastTroubleAt = System.nanoTime();
            }
            return result;
        } catch (TryLaterException | OutcomeUnknownException | BoardUnusableException trouble) {
            lastTroubleAt = System.nanoTime();
            throw trouble;
        }
    }

    boolean isRecent() {
        return System.nanoTime() - lastTroubleAt < RECENT_NANOS;
    }
}
