package io.kanban.internal.spi;

import java.time.Duration;

/**
 * Tells a waiter that some process has changed the board. Read {@link #generation}, look at the board, then
 * {@link #await} with a timeout. A wake-up may be lost, or come for no reason, so always look at the board again.
 */
public interface Wakeups {
    /** Grows after each commit that appended an event. The first call starts listening to other processes. */
    long generation();

    /** Returns once the generation is no longer {@code seen}, the time is up, or the board is closed. */
    void await(long seen, Duration timeout) throws InterruptedException;
}
