package io.kanban.dispatch.internal.support;

/** Milliseconds that no clock step moves and no suspend counts. Every process of one boot sees the same value. */
public final class MonotonicClock {
    public static final long NEVER = Long.MAX_VALUE;

    private MonotonicClock() {}

    public static long now() {
        return System.nanoTime() / 1_000_000;
    }
}
