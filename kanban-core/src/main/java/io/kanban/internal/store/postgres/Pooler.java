package io.kanban.internal.store.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.postgresql.PGConnection;

/**
 * Detects a pooler such as PgBouncer. One may run each transaction in a different server session, so neither prepared
 * statements nor LISTEN can be used through it.
 */
final class Pooler {
    private Pooler() {}

    /**
     * Whether there is a pooler in between. One reports a made-up process id at login, which differs from the server's.
     */
    static boolean carries(Connection connection, int backendPid) throws SQLException {
        try {
            return connection.isWrapperFor(PGConnection.class)
                    && connection.unwrap(PGConnection.class).getBackendPID() != backendPid;
        } catch (NoClassDefFoundError anotherDriver) {
            return false;
        }
    }

    /** Sets after how many runs the driver prepares a statement in the session, 0 for never. Returns the old value. */
    static int setPrepareThreshold(Connection connection, int runs) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        int before = driver.getPrepareThreshold();
        driver.setPrepareThreshold(runs);
        return before;
    }

    /** Runs work that prepares no statement in the session, and then gives the connection its own setting back. */
    static <T> T unprepared(Connection connection, Supplier<T> work) throws SQLException {
        int before = setPrepareThreshold(connection, 0);
        try {
            return work.get();
        } finally {
            setPrepareThreshold(connection, before);
        }
    }
}
