package io.kanban.internal.engine.context;

import io.kanban.internal.spi.Wakeups;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bounded wait, in real time. Wake-ups are hints, so it never sleeps longer than a slow poll. */
public final class ChangeWait {
    private static final Duration POLL = Duration.ofMillis(500);

    private final Wakeups wakeups;
    private final long start = System.nanoTime();
    private final @Nullable Duration timeout;
    private long seen;

    /** Create it before the first look at the board, so that no change is missed. Null waits without limit. */
    public ChangeWait(Engine engine, @Nullable Duration timeout) {
        this.timeout = timeout;
        wakeups = engine.store().wakeups();
        seen = Duration.ZERO.equals(timeout) ? 0 : wakeups.generation();
    }

    /** Waits until another look is worthwhile. False if the time is up or the thread is interrupted. */
    public boolean pause() {
        return pause(POLL);
    }

    /** Like {@link #pause()}, but for no longer than this. */
    public boolean pause(Duration atMost) {
        if (isOver()) {
            return false;
        }
        try {
            wakeups.await(seen, Collections.min(List.of(left(), atMost, POLL)));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
        seen = wakeups.generation();
        return true;
    }

    boolean isOver() {
        return left().compareTo(Duration.ZERO) <= 0 || Thread.currentThread().isInterrupted();
    }

    private Duration left() {
        return timeout == null ? POLL : timeout.minusNanos(System.nanoTime() - start);
    }
}
