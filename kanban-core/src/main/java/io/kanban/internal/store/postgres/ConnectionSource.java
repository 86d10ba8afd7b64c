package io.kanban.internal.store.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where a board's connections come from. Closing a connection gives it back. */
interface ConnectionSource extends AutoCloseable {
    Connection borrow() throws SQLException;

    /** A connection to keep for LISTEN. */
    Connection forListening() throws SQLException;

    /** Whether the listener should give its connection back, because transactions are waiting for one. */
    boolean listenerIsInTheWay();

    /** Replaces the open connections, because their server is no longer the primary. Returns false if it cannot. */
    default boolean discardAll() {
        return false;
    }

    /** Whether kanban made the connections, under an application name that the user chose. */
    default boolean hasCustomName() {
        return false;
    }

    /** The pool's size, if it is kanban's own. */
    default int mostConnections() {
        return Integer.MAX_VALUE;
    }

    /** The board's URL without a password, as far as it is known. */
    String location();

    /** What workers need to reach the server. */
    @Nullable
    String password();

    @Override
    void close();
}
