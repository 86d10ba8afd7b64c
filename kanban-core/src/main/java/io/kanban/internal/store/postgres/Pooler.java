package io.kanban.internal.store.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/**
 * A pooler such as PgBouncer may run each transaction in another of the server's sessions, so neither a prepared
 * statement nor LISTEN can be used through it.
 */
final class Pooler {
    private Pooler() {}

    /** A pooler answers the login itself, with a process id that it has made up. */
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
}
