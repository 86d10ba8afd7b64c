package io.kanban.dispatch.internal.support;

/** Milliseconds that ignore changes of the clock and time in system suspend. All processes of one boot share them. */
public final class MonotonicClock {
    public static final long NEVER = Long.MAX_VALUE;

    private MonotonicClock() {}

    public static long now() {
        return System.nanoTime() / 1_000_000;
    }
}
