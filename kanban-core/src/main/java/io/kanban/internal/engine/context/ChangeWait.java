package io.kanban.internal.engine.context;

import io.kanban.internal.spi.ChangeWatcher;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the board to change, up to a timeout in real time. A wake-up can be lost, so each pause also ends after
 * half a second.
 */
public final class ChangeWait {
    private static final Duration POLL = Duration.ofMillis(500);

    /** Null for a wait of no time, which should not make the store start listening to other processes. */
    private final @Nullable ChangeWatcher changes;

    private final long start = System.nanoTime();
    private final @Nullable Duration timeout;

    /** Create it before the first look at the board, so that no change is missed. Null waits without limit. */
    public ChangeWait(Engine engine, @Nullable Duration timeout) {
        this.timeout = timeout;
        changes = Duration.ZERO.equals(timeout)
                ? null
                : new ChangeWatcher(engine.store().wakeups());
    }

    /** Waits until another look is worthwhile. False if the time is up or the thread is interrupted. */
    public boolean pause() {
        return pause(POLL);
    }

    /** Like {@link #pause()}, but for no longer than this. */
    public boolean pause(Duration atMost) {
        if (changes == null || isOver()) {
            return false;
        }
        try {
            changes.await(Collections.min(List.of(left(), atMost, POLL)));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
        return true;
    }

    boolean isOver() {
        return left().compareTo(Duration.ZERO) <= 0 || Thread.currentThread().isInterrupted();
    }

    private Duration left() {
        return timeout == null ? POLL : timeout.minusNanos(System.nanoTime() - start);
    }
}
