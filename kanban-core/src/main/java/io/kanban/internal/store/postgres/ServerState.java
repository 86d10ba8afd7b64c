package io.kanban.internal.store.postgres;

import java.util.concurrent.atomic.AtomicLong;

/** What a board's transactions have learnt about the server that its connections lead to. */
final class ServerState {
    private final ConnectionSource connections;
    private final AtomicLong departures = new AtomicLong();
    private volatile boolean pooled;
    private volatile boolean takesWrites;
    private volatile boolean tookWrites;

    ServerState(ConnectionSource connections) {
        this.connections = connections;
    }

    /** Whether a {@link Pooler} was ever found in between. */
    boolean pooled() {
        return pooled;
    }

    void notePooler() {
        pooled = true;
    }

    boolean takesWrites() {
        return takesWrites;
    }

    /** Whether it ever did. If so, a read-only server means a failover, and not that the user has named a standby. */
    boolean tookWrites() {
        return tookWrites;
    }

    void noteWrites(boolean taken) {
        takesWrites = taken;
        if (taken) {
            tookWrites = true;
        }
    }

    /** Gives up the open connections, so that new ones can find the primary. Returns false if the pool keeps them. */
    boolean depart() {
        boolean discarded = connections.discardAll();
        departures.incrementAndGet();
        return discarded;
    }

    long departures() {
        return departures.get();
    }
}
