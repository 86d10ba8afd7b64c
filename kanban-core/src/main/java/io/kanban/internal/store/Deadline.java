package io.kanban.internal.store;

import java.time.Duration;

/** The moment at which a call stops waiting for a busy board. The time allowed for that is called its patience. */
public final class Deadline {
    private static final Duration LONGEST = Duration.ofMillis(Integer.MAX_VALUE);

    private final Duration patience;
    private final long endNanos;

    public Deadline(Duration patience) {
        this.patience = patience.compareTo(LONGEST) > 0 ? LONGEST : patience;
        this.endNanos = System.nanoTime() + this.patience.toNanos();
    }

    public Duration patience() {
        return patience;
    }

    public long nanosLeft() {
        return Math.max(0, endNanos - System.nanoTime());
    }

    /** Rounded up, so that a wait of this length reaches the deadline. */
    public int millisLeft() {
        return (int) ((nanosLeft() + 999_999) / 1_000_000);
    }

    public boolean passed() {
        return nanosLeft() == 0;
    }

    /** Sleeps briefly, keeping an interrupt for the caller. Returns false, at once, if the deadline has passed. */
    public boolean pause() {
        if (passed()) {
            return false;
        }
        boolean interrupted = Thread.interrupted();
        try {
            Thread.sleep(Math.min(10, millisLeft()));
        } catch (InterruptedException early) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return true;
    }
}
