package io.kanban.internal.spi;

import java.time.Duration;

/**
 * Hints that the board has changed, in any process. Read {@link #generation}, look at the board, then {@link #await}
 * with a bounded timeout: a hint may be lost or spurious, and only the next look is the truth.
 */
public interface Wakeups {
    /** Grows after each commit that appended an event. The first call starts listening to other processes. */
    long generation();

    /** Returns once the generation is no longer {@code seen}, the time is up, or the board is closed. */
    void await(long seen, Duration timeout) throws InterruptedException;
}
