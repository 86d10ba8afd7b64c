package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * Keeps the board out of its caller's transaction. Some data sources, such as Spring's TransactionAwareDataSourceProxy,
 * hand out the connection of the calling thread's transaction, and the board's COMMIT would end that transaction.
 */
final class CallersTransaction {
    private CallersTransaction() {}

    /** Returns a connection that is not inside anybody's transaction. */
    static Connection connectOutside(DataSource source) throws SQLException {
        Connection first = source.getConnection();
        boolean usable = false;
        try {
            usable = !mayBeInTransaction(first);
        } finally {
            if (!usable) {
                first.close();
            }
        }
        return usable ? first : connectOnAnotherThread(source, first.isClosed());
    }

    /** Such data sources bind a transaction to its thread, so a new thread gets an ordinary connection. */
    private static Connection connectOnAnotherThread(DataSource source, boolean pooled) throws SQLException {
        CompletableFuture<Connection> connection = new CompletableFuture<>();
        Runnable connect = () -> {
            try {
                connection.complete(requireUnshared(source.getConnection(), pooled));
            } catch (SQLException | RuntimeException | Error failed) {
                connection.completeExceptionally(failed);
            }
        };
        Thread thread = new Thread(null, connect, "kanban-connect", 0, false);
        thread.setDaemon(true);
        thread.start();
        try {
            return connection.join();
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof SQLException error) {
                throw error;
            }
            throw failed.getCause() instanceof RuntimeException error ? error : failed;
        }
    }

    /**
     * Refuses a connection that is inside a transaction even on a new thread, which means that all threads share it.
     * The exception is a pooled one that has written nothing: a pool without auto-commit can leave a transaction open
     * after testing or setting up a connection.
     */
    private static Connection requireUnshared(Connection connection, boolean pooled) throws SQLException {
        try {
            if (mayBeInTransaction(connection) && (!pooled || hasWritten(connection))) {
                throw new BoardUnusableException(
                        "in_transaction",
                        "the DataSource gives only a connection that is in the middle of a transaction,"
                                + " which the board must not end",
                        "Give the board a connection pool, or call it outside the transaction.",
                        null);
            }
            return connection;
        } catch (SQLException | RuntimeException refused) {
            connection.close();
            throw refused;
        }
    }

    /** Auto-commit alone does not tell, because a pool may have it off. The driver knows without asking the server. */
    private static boolean mayBeInTransaction(Connection connection) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        try {
            if (connection.isWrapperFor(BaseConnection.class)) {
                return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
            }
        } catch (NoClassDefFoundError anotherDriver) {
            // With another driver, assume that any connection without auto-commit is in a transaction.
        }
        return !autoCommit;
    }

    private static boolean hasWritten(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT txid_current_if_assigned() IS NOT NULL")) {
            return row.next() && row.getBoolean(1);
        }
    }
}
