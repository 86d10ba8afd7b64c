package io.kanban.internal.store.postgres;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The server's time without a round trip: this machine's monotonic timer plus an offset, which every transaction
 * checks against the server. This machine's own date plays no part.
 */
final class ServerClock {
    static final String MICROS = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

    private static final long TOLERATED_MICROS = 50_000;

    private final AtomicLong offset = new AtomicLong();

    static long timer() {
        return System.nanoTime() / 1_000;
    }

    long millis() {
        return (timer() + offset.get()) / 1_000;
    }

    /**
     * Corrects the offset from a server time that was read after {@code askedAt}. Returns whether the offset was about
     * right.
     */
    boolean adjust(long askedAt, long serverMicros) {
        long least = serverMicros - timer();
        long most = serverMicros - askedAt;
        long before = offset.getAndUpdate(known -> known < least || known > most ? least : known);
        return before > least - TOLERATED_MICROS && before < most + TOLERATED_MICROS;
    }
}
