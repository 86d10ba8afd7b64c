package io.kanban.internal.store.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection that is borrowed for one transaction. BEGIN and COMMIT are sent as SQL, so that they can share a round
 * trip with other statements. Every setting is local to the transaction, so the connection is returned unchanged.
 */
final class BorrowedConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BorrowedConnection.class);

    private static final String SETTINGS = ", set_config('search_path', ?, true),"
            + " set_config('lock_timeout', ?, true), set_config('jit', 'off', true)";

    /** Its first two columns are for {@link #observe}, as are those of a write's settings. */
    private static final String READ_SETTINGS = "SELECT pg_backend_pid(),"
            + " pg_is_in_recovery() OR current_setting('default_transaction_read_only')::bool" + SETTINGS;

    /**
     * Makes writes use plain index scans and cached plans. Otherwise the planner would scan a whole table that was
     * small when it was last analysed, or plan each statement again. Also, only plain index scans clear the dead index
     * entries that a queue leaves.
     */
    private static final String WRITE_SETTINGS =
            "SELECT pg_backend_pid(), current_setting('transaction_read_only')::bool" + SETTINGS
                    + ", set_config('idle_in_transaction_session_timeout', ?, true)"
                    + ", set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)"
                    + ", set_config('plan_cache_mode', 'force_generic_plan', true)"
                    + ", CASE current_setting('synchronous_commit') WHEN 'off'"
                    + " THEN set_config('synchronous_commit', 'on', true) END";

    private final Connection connection;
    private final ServerState server;
    private final StatementPipeline sql;
    private final boolean autoCommitBefore;
    private final int timeoutBefore;

    private @Nullable Integer prepareThresholdBefore;
    private boolean inTransaction;
    private boolean writing;
    private boolean mustAbort;

    /** @param silence how long the server may take to answer before the connection counts as lost */
    BorrowedConnection(Connection connection, ServerState server, Duration silence) throws SQLException {
        this.connection = connection;
        this.server = server;
        try {
            autoCommitBefore = connection.getAutoCommit();
            timeoutBefore = connection.getNetworkTimeout();
            configure(true, (int) Math.min(Integer.MAX_VALUE, silence.toMillis()));
            if (server.pooled()) {
                stopPreparing();
            }
        } catch (SQLException failed) {
            connection.close();
            throw failed;
        }
        sql = new StatementPipeline(connection, server::handles, this::failure);
    }

    StatementPipeline sql() {
        return sql;
    }

    /** @param mayBeStale whether a server that no longer takes writes will do */
    void beginRead(String searchPath, long lockMillis, boolean mayBeStale) {
        inTransaction = true;
        sql.later("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        sql.later(answer -> observe(answer, mayBeStale), READ_SETTINGS, searchPath, Long.toString(lockMillis));
    }

    void beginWrite(String searchPath, long lockMillis, long idleMillis) {
        inTransaction = true;
        writing = true;
        sql.later("BEGIN ISOLATION LEVEL READ COMMITTED");
        sql.later(
                answer -> observe(answer, false),
                WRITE_SETTINGS,
                searchPath,
                Long.toString(lockMillis),
                Long.toString(idleMillis));
    }

    void commit() {
        sql.later("COMMIT");
        sql.flush();
        inTransaction = false;
    }

    @Override
    public void close() {
        try (connection) {
            rollBack();

            if (prepareThresholdBefore != null) {
                Pooler.setPrepareThreshold(connection, prepareThresholdBefore);
            }
            if (mustAbort) {
                connection.abort(Runnable::run); // The next line then fails, which makes a caller's pool drop it.
            }
            configure(autoCommitBefore, timeoutBefore);
        } catch (SQLException | RuntimeException broken) {
            LOG.debug("a connection was lost", broken);
        }
    }

    /**
     * Checks whether the connection goes through a pooler and whether its server takes writes, at no extra round trip.
     */
    private void observe(PreparedStatement answer, boolean mayBeStale) throws SQLException {
        ResultSet row = answer.getResultSet();
        row.next();
        if (prepareThresholdBefore == null && Pooler.carries(connection, row.getInt(1))) {
            server.notePooler();
            stopPreparing();
        }
        server.noteWrites(!row.getBoolean(2));
        if (row.getBoolean(2) && server.tookWrites() && !mayBeStale) {
            abandon();
            throw ServerFailure.demoted();
        }
    }

    /** Gives an error from a statement that Jdbi ran the same handling as one from the pipeline. */
    RuntimeException translate(RuntimeException thrown) {
        ServerFailure found = thrown instanceof ServerFailure ? null : ServerFailure.in(thrown);
        return found == null ? thrown : failure(found.error());
    }

    private ServerFailure failure(SQLException error) {
        ServerFailure failure = new ServerFailure(error);
        if (writing && failure.is("25006") && server.tookWrites()) {
            abandon();
            return ServerFailure.demoted();
        } else if (failure.fellSilent()) {
            abandon();
        }
        return failure;
    }

    private void abandon() {
        mustAbort = !server.depart();
    }

    private void stopPreparing() throws SQLException {
        prepareThresholdBefore = Pooler.setPrepareThreshold(connection, 0);
    }

    private void rollBack() throws SQLException {
        if (inTransaction) {
            try {
                sql.discard();
                sql.later("ROLLBACK");
                sql.flush();
            } catch (ServerFailure failed) {
                connection.abort(Runnable::run); // Nobody else may be handed this transaction.
                throw failed;
            }
        }
    }

    private void configure(boolean autoCommit, int timeoutMillis) throws SQLException {
        if (!autoCommitBefore) {
            connection.setAutoCommit(autoCommit);
        }
        connection.setNetworkTimeout(Runnable::run, timeoutMillis);
    }
}
