package io.kanban.internal.store.sqlite;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.internal.store.Handles;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.FileIntegrityGuard;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.jdbc4.JDBC4Connection;

/** One connection, with its prepared statements. One thread uses it at a time. */
final class BoardConnection {
    private final SQLiteConnection connection;
    private final StatementCache statements = new StatementCache();
    private final ImmediateTransactions transactions;

    private @Nullable Sql sql;
    private boolean reusable = true;

    private BoardConnection(SQLiteConnection connection) {
        this.connection = connection;
        this.transactions = new ImmediateTransactions(this);
    }

    /** The file must exist. */
    static BoardConnection open(Path database, boolean readOnly, int busyMillis) {
        // The driver lets one thread at a time into a connection, so SQLite need not lock it again for each call.
        int mode = (readOnly ? SQLiteOpenMode.READONLY : SQLiteOpenMode.READWRITE).flag
                | SQLiteOpenMode.OPEN_URI.flag
                | SQLiteOpenMode.NOMUTEX.flag;
        Properties properties = new Properties();
        properties.setProperty("open_mode", Integer.toString(mode));
        properties.setProperty("busy_timeout", Integer.toString(busyMillis));
        properties.setProperty("jdbc.get_generated_keys", "false");
        // No dates are stored, and preparing the default format would load the locale's names of months and zones.
        properties.setProperty("date_string_format", "S");
        // As a URI, because the driver would read a question mark in a plain path as the start of its options.
        String name = "file:" + database.toUri().getRawPath();
        try {
            return new BoardConnection(new JDBC4Connection("jdbc:sqlite:" + name, name, properties));
        } catch (SQLException failed) {
            if (failed instanceof SQLiteException) {
                throw new SqlFailure(failed);
            }
            throw new BoardUnusableException(
                    "no_sqlite",
                    "SQLite's native library could not be loaded: "
                            + (failed.getCause() != null ? failed.getCause() : failed).getMessage(),
                    "Set the system property org.sqlite.tmpdir to a writable directory that allows execution.",
                    failed);
        }
    }

    /** A read-only connection whose lock keeps others from checkpointing as they close; null if none can be had. */
    static @Nullable BoardConnection openWitness(BoardFiles files, FileIntegrityGuard guard) {
        BoardConnection witness = null;
        try {
            if (files.database().toFile().length() > 0
                    && files.wal().toFile().exists()
                    && guard.displacedFile() == null) {
                witness = open(files.database(), true, 0);
                witness.number("PRAGMA schema_version");
            }
        } catch (SqlFailure | KanbanException expected) {
            // The lock is taken before the damaged page is read.
        }
        return witness;
    }

    SQLiteConnection connection() {
        return connection;
    }

    ImmediateTransactions transactions() {
        return transactions;
    }

    Sql sql(Handles handles) {
        if (sql == null) {
            sql = new SqliteStatements(handles, connection, statements, transactions);
        }
        return sql;
    }

    /** Runs a statement that is used once, and returns the first value that it gives, or an empty string. */
    String run(String statement) {
        try (Statement once = connection.createStatement()) {
            if (!once.execute(statement)) {
                return "";
            }
            try (ResultSet rows = once.getResultSet()) {
                String first = rows.next() ? rows.getString(1) : "";
                while (rows.next()) {
                    // A pragma that writes commits only after its last row, and closing would hide that commit's error.
                }
                return first;
            }
        } catch (SQLException failed) {
            throw new SqlFailure(failed);
        }
    }

    /** Runs a cached statement that has no parameter and no result. */
    void execute(String statement) {
        try {
            PreparedStatement prepared = statements.take(connection, statement);
            try {
                prepared.executeUpdate();
            } finally {
                statements.giveBack(statement, prepared);
            }
        } catch (SQLException failed) {
            throw new SqlFailure(failed);
        }
    }

    /** Runs a cached query that has no parameter, for one number; 0 if there is no row. */
    long number(String query) {
        try {
            PreparedStatement prepared = statements.take(connection, query);
            try (ResultSet rows = prepared.executeQuery()) {
                return rows.next() ? rows.getLong(1) : 0;
            } finally {
                statements.giveBack(query, prepared);
            }
        } catch (SQLException failed) {
            throw new SqlFailure(failed);
        }
    }

    String sqliteVersion() {
        try {
            return connection.libversion();
        } catch (SQLException failed) {
            throw new SqlFailure(failed);
        }
    }

    void waitWhenBusy(int millis) {
        try {
            connection.setBusyTimeout(millis);
        } catch (SQLException failed) {
            throw new SqlFailure(failed);
        }
    }

    /** After an error a cached statement may be dead, or be left half way, which would hold a snapshot. */
    void forgetStatements() {
        statements.close(connection);
    }

    void spoil() {
        reusable = false;
    }

    boolean isReusable() {
        return reusable;
    }

    void close() {
        forgetStatements();
        try {
            connection.close();
        } catch (SQLException failed) {
            // Every commit was synced when it was made, so nothing is lost.
            LoggerFactory.getLogger(BoardConnection.class)
                    .warn("could not close {}: {}", connection.getUrl(), failed.toString());
        }
    }
}
