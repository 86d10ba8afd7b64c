package io.kanban.internal.store.sqlite;

import java.time.Duration;

/** The end of one call's patience. */
final class Deadline {
    private static final Duration LONGEST = Duration.ofMillis(Integer.MAX_VALUE);

    private final Duration patience;
    private final long endNanos;

    Deadline(Duration patience) {
        this.patience = patience.compareTo(LONGEST) > 0 ? LONGEST : patience;
        this.endNanos = System.nanoTime() + this.patience.toNanos();
    }

    Duration patience() {
        return patience;
    }

    long nanosLeft() {
        return Math.max(0, endNanos - System.nanoTime());
    }

    /** Rounded up, so that a wait of this length reaches the deadline. */
    int millisLeft() {
        return (int) ((nanosLeft() + 999_999) / 1_000_000);
    }

    boolean passed() {
        return nanosLeft() == 0;
    }

    /** Sleeps briefly, keeping an interrupt for the caller. Returns false, at once, if the deadline has passed. */
    boolean pause() {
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
