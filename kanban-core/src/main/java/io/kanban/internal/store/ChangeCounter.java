package io.kanban.internal.store;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets threads wait for the board to change. A waiter notes the count, looks at the board, and then waits until the
 * count is different, so it cannot miss a change in between. Both back ends build their {@link
 * io.kanban.internal.spi.Wakeups} on it.
 */
public final class ChangeCounter {
    private static final Duration LONGEST_WAIT = Duration.ofDays(365);

    private final AtomicLong count = new AtomicLong();
    private boolean closed;

    public long current() {
        return count.get();
    }

    public synchronized void advance() {
        count.incrementAndGet();
        notifyAll();
    }

    public synchronized void await(long seen, Duration timeout) throws InterruptedException {
        long end = System.nanoTime() + (timeout.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : timeout).toNanos();
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        for (long left; count.get() == seen && !closed && (left = end - System.nanoTime()) > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** Ends every wait, now and later. */
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
