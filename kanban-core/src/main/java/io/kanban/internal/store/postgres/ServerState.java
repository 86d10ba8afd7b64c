package io.kanban.internal.store.postgres;

import io.kanban.internal.store.Handles;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What transactions have found out so far about the server: whether it takes writes, and whether it is behind a pooler.
 */
final class ServerState {
    private final ConnectionSource connections;
    private final AtomicLong departures = new AtomicLong();
    private volatile boolean pooled;
    private volatile boolean takesWrites;
    private volatile boolean tookWrites;

    private @Nullable Handles handles;

    ServerState(ConnectionSource connections) {
        this.connections = connections;
    }

    /** The store's Jdbi. It starts on first use, because creating, claiming and completing need none here. */
    synchronized Handles handles() {
        if (handles == null) {
            handles = new Handles();
        }
        return handles;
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

    /**
     * Whether it ever took writes. If so, finding it read-only means a failover, and not that the URL names a standby.
     */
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
