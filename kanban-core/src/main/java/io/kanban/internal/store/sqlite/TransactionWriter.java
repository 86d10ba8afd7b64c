package io.kanban.internal.store.sqlite;

import io.kanban.BoardDamagedException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import io.kanban.internal.store.sqlite.files.FileWakeups;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs one write transaction: it waits for its turn among the writers, runs the work, and commits. It checks the
 * database's header before and after the commit, so that a write to a damaged file is not reported as a success.
 */
final class TransactionWriter {
    private static final long FIRST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(4);

    /** SQLite's own waiting cannot be cut short, so it is done in slices. */
    private static final int BUSY_SLICE_MILLIS = 200;

    private static final int READERS_WAIT_MILLIS = 1_000;

    private final ConnectionFactory connections;
    private final OpenFiles open;
    private final FileWakeups wakeups;
    private long walBytesToActOn = Pragmas.WAL_LIMIT_BYTES;

    TransactionWriter(ConnectionFactory connections, OpenFiles open, FileWakeups wakeups) {
        this.connections = connections;
        this.open = open;
        this.wakeups = wakeups;
    }

    /** Unless it throws an unknown outcome or damage, a failure means that nothing was changed. */
    void transact(Deadline deadline, Consumer<Transaction> work) {
        boolean appended;
        BoardConnection connection = connections.take(true, deadline);
        try {
            if (!open.writers().enter(deadline)) {
                throw SqliteErrors.busy(open.files(), deadline.patience(), null);
            }
            try {
                appended = inTurn(connection, deadline, work);
            } finally {
                open.writers().leave();
            }
        } finally {
            open.giveBack(connection, true);
        }
        if (appended) {
            wakeups.signal();
        }
    }

    /** Any quarantine is raised in here, so that the next writer in line finds it. */
    private boolean inTurn(BoardConnection connection, Deadline deadline, Consumer<Transaction> work) {
        boolean appended;
        boolean committing = false;
        try {
            begin(connection, deadline);
            open.refuseIfQuarantined();
            Transaction transaction = connections.transaction(connection);
            work.accept(transaction);
            appended = transaction.finish();
            connection.transactions().run();
            String problem = open.guard().probe();
            if (problem != null) {
                throw new DetectedDamage(problem);
            }
            committing = true;
            connection.transactions().commit();
        } catch (RuntimeException failure) {
            connection.transactions().abandon(failure);
            RuntimeException error = open.explain(failure, deadline);
            throw committing && SqliteErrors.leavesCommitUnknown(failure) && !(error instanceof BoardDamagedException)
                    ? SqliteErrors.outcomeUnknown(open.files(), failure)
                    : error;
        } catch (Error failure) {
            connection.transactions().abandon(failure);
            throw failure;
        }
        checkAfterCommit(connection, deadline);
        boundWal(connection);
        return appended;
    }

    private void begin(BoardConnection connection, Deadline deadline) {
        for (long wait = FIRST_WAIT_NANOS; ; wait = Math.min(2 * wait, LONGEST_WAIT_NANOS)) {
            boolean ourTurn = open.writers().awaitTurn(Math.min(wait, deadline.nanosLeft()));
            connections.refuseIfClosed();
            connection.waitWhenBusy(ourTurn ? Math.min(BUSY_SLICE_MILLIS, deadline.millisLeft()) : 0);
            try {
                connection.transactions().beginWrite();
                if (!ourTurn && !deadline.passed()) {
                    open.writers().bypassForAWhile();
                }
                return;
            } catch (SqlFailure failed) {
                if (!SqliteErrors.isBusy(failed) || !deadline.pause()) {
                    throw failed;
                }
                open.writers().stopBypassing();
            } finally {
                connections.restorePatience(connection);
            }
        }
    }

    private void checkAfterCommit(BoardConnection connection, Deadline deadline) {
        try {
            connections.checkHeader(connection);
        } catch (RuntimeException failure) {
            // Only damage matters now: any other trouble leaves the commit as good as it was.
            if (open.explain(failure, deadline) instanceof BoardDamagedException damage) {
                throw new BoardDamagedException(
                        "committed_but_damaged",
                        "the write was committed, but " + damage.getMessage(),
                        Quarantine.hint(open.files()),
                        damage);
            }
        }
    }

    /**
     * Readers that always overlap never let the WAL start again from its beginning. Holding writers back until the
     * present readers are done does. One that stays longer cannot be helped, and is waited for less and less often.
     */
    private void boundWal(BoardConnection connection) {
        long bytes = open.guard().walBytes();
        if (bytes < Pragmas.WAL_LIMIT_BYTES) {
            walBytesToActOn = Pragmas.WAL_LIMIT_BYTES;
        } else if (bytes >= walBytesToActOn) {
            walBytesToActOn = 2 * bytes;
            try {
                connection.waitWhenBusy(READERS_WAIT_MILLIS);
                connection.run("PRAGMA wal_checkpoint(TRUNCATE)");
                connections.restorePatience(connection);
            } catch (SqlFailure failed) {
                connection.spoil(); // The commit stands, and a lasting fault will meet the next one.
            }
        }
    }
}
