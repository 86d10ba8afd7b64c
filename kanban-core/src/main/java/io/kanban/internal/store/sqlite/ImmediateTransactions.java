package io.kanban.internal.store.sqlite;

import io.kanban.KanbanException;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import org.sqlite.SQLiteCommitListener;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * One connection's transactions, begun and ended in SQL. The driver's own {@code commit()} begins the next transaction
 * at once, so in IMMEDIATE mode it can report BUSY for a transaction that it has committed.
 *
 * <p>As a {@link Runnable}, it is the check before each statement.
 */
final class ImmediateTransactions implements SQLiteCommitListener, Runnable {
    private final BoardConnection connection;
    private boolean listening;
    private boolean open;
    private boolean rolledBack;

    ImmediateTransactions(BoardConnection connection) {
        this.connection = connection;
    }

    void beginWrite() {
        start("BEGIN IMMEDIATE");
    }

    void beginRead() {
        start("BEGIN");
    }

    void commit() {
        run();
        connection.execute("COMMIT");
        open = false;
    }

    void rollback() {
        boolean needed = open && !rolledBack;
        open = false;
        if (needed) {
            connection.execute("ROLLBACK");
        }
    }

    /** Runs the work in a write transaction of its own. */
    void write(Runnable work) {
        beginWrite();
        try {
            work.run();
            commit();
        } catch (Throwable failure) {
            abandon(failure);
            throw failure;
        }
    }

    /** Rolls back because of a failure, which stays the one that the caller sees. */
    void abandon(Throwable failure) {
        if (!(failure instanceof KanbanException)) {
            connection.forgetStatements();
        }
        if (SqliteErrors.isFileError(failure)) {
            connection.spoil();
        }
        try {
            rollback();
        } catch (RuntimeException failed) {
            connection.spoil();
            failure.addSuppressed(failed);
        }
    }

    /** SQLite rolls back by itself after some errors. If a body swallowed one, its next statement would commit alone. */
    @Override
    public void run() {
        if (open && rolledBack) {
            throw new SqlFailure(new SQLiteException(
                    "SQLite rolled the transaction back after an error", SQLiteErrorCode.SQLITE_IOERR));
        }
    }

    @Override
    public void onCommit() {}

    @Override
    public void onRollback() {
        rolledBack = true;
    }

    private void start(String begin) {
        if (!listening) {
            connection.connection().addCommitListener(this);
            // Only the driver's flag: while it is set, the driver tries a BEGIN of its own after every statement.
            connection.connection().getConnectionConfig().setAutoCommit(false);
            listening = true;
        }
        connection.execute(begin);
        open = true;
        rolledBack = false;
    }
}
