package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.EventTable;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.time.Clock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Hands a store its connections. Before a new one is used, it sets the pragmas, and checks that the file is a board's, that its format is one that this release knows, and that its header is sound. */
final class ConnectionFactory implements LongSupplier {
    private static final int CONFIRM_WAIT_MILLIS = 200;

    private final OpenFiles open;
    private final OpenSettings settings;
    private final WalSupport host;
    private final int patienceMillis;
    private volatile boolean closed;

    ConnectionFactory(OpenFiles open, OpenSettings settings, WalSupport host) {
        this.open = open;
        this.settings = settings;
        this.host = host;
        this.patienceMillis = (int) new Deadline(settings.patience()).patience().toMillis();
    }

    /** Checks the board for a new store, even where another store of this process has left a connection. */
    void verify(Deadline deadline) {
        open.giveBack(admitted(open.takeIdle(false), deadline), false);
    }

    /** The connection must go to {@link OpenFiles#giveBack}. */
    BoardConnection take(boolean forWriting, Deadline deadline) {
        refuseIfClosed();
        BoardConnection connection = open.takeIdle(forWriting);
        if (connection == null) {
            return admitted(null, deadline);
        }
        restorePatience(connection);
        return connection;
    }

    /** Starts the work of a transaction that has just begun. */
    Transaction transaction(BoardConnection connection) {
        int format = SqliteSchema.format(open.files(), connection);
        Sql sql = connection.sql(open.handles());
        return new Transaction(
                sql,
                new EventTable(sql),
                new SqliteDialect(connection),
                this,
                connection.number("SELECT lanes_stamp FROM board"),
                format);
    }

    /** The header check outside a transaction. What it finds is only a suspicion until seen under the write lock. */
    void checkHeader(BoardConnection connection) {
        if (open.guard().probe() == null) {
            return;
        }
        String problem = open.guard().displacedFile();
        if (problem == null) {
            problem = probeUnderLock(connection);
        }
        if (problem != null) {
            throw new DetectedDamage(problem);
        }
    }

    void restorePatience(BoardConnection connection) {
        connection.waitWhenBusy(patienceMillis);
    }

    void refuseIfClosed() {
        if (closed) {
            throw SqliteErrors.closed();
        }
    }

    void close() {
        closed = true;
    }

    /** The board's time. */
    @Override
    public long getAsLong() {
        Clock clock = settings.clock();
        return clock != null ? clock.millis() : System.currentTimeMillis();
    }

    /** Every way to a board leads through here: the first opening, a further connection, a return after a repair. */
    private BoardConnection admitted(@Nullable BoardConnection idle, Deadline deadline) {
        BoardConnection connection = idle;
        try {
            open.refuseIfQuarantined();
            if (connection == null) {
                connection = open.connect(false, false, deadline);
            }
            admit(connection);
            return connection;
        } catch (RuntimeException failure) {
            try {
                throw open.explain(failure, deadline);
            } finally {
                if (connection != null) {
                    open.disconnect(connection);
                }
            }
        } finally {
            if (idle == null && connection != null) {
                open.doneOpening();
            }
        }
    }

    private void admit(BoardConnection connection) {
        boolean wal = Pragmas.apply(connection, patienceMillis);
        boolean empty = SqliteSchema.requireBoard(open.files(), connection) == 0;
        open.guard().watch(wal, (int) connection.number("PRAGMA page_size"));
        checkHeader(connection);
        JournalMode.review(open.files(), wal, connection.sqliteVersion(), settings, host);
        if (empty) {
            connection
                    .transactions()
                    .write(() -> SqliteSchema.create(open.files(), connection, settings.newFormat(), getAsLong()));
            checkHeader(connection);
        }
    }

    private @Nullable String probeUnderLock(BoardConnection connection) {
        connection.waitWhenBusy(Math.min(CONFIRM_WAIT_MILLIS, patienceMillis));
        try {
            connection.transactions().beginWrite();
            String problem = open.guard().probe();
            connection.transactions().rollback();
            return problem;
        } catch (RuntimeException failure) {
            connection.transactions().abandon(failure);
            if (SqliteErrors.isBusy(failure)) {
                return null; // Whoever has the lock explains the suspicion, and checks before its own commit.
            }
            throw failure;
        } finally {
            restorePatience(connection);
        }
    }
}
