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
        BoardConnection link = open.takeIdle(forWriting);
        if (link == null) {
            return admitted(null, deadline);
        }
        restorePatience(link);
        return link;
    }

    /** Starts the work of a transaction that has just begun. */
    Transaction transaction(BoardConnection link) {
        int format = SqliteSchema.format(open.files(), link);
        Sql sql = link.sql(open.handles());
        return new Transaction(
                sql,
                new EventTable(sql),
                new SqliteDialect(link),
                this,
                link.number("SELECT lanes_stamp FROM board"),
                format);
    }

    /** The header check outside a transaction. What it finds is only a suspicion until seen under the write lock. */
    void checkHeader(BoardConnection link) {
        if (open.guard().probe() == null) {
            return;
        }
        String problem = open.guard().displacedFile();
        if (problem == null) {
            problem = probeUnderLock(link);
        }
        if (problem != null) {
            throw new DetectedDamage(problem);
        }
    }

    void restorePatience(BoardConnection link) {
        link.waitWhenBusy(patienceMillis);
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
        BoardConnection link = idle;
        try {
            open.refuseIfQuarantined();
            if (link == null) {
                link = open.connect(false, false, deadline);
            }
            admit(link);
            return link;
        } catch (RuntimeException failure) {
            try {
                throw open.explain(failure, deadline);
            } finally {
                if (link != null) {
                    open.disconnect(link);
                }
            }
        } finally {
            if (idle == null && link != null) {
                open.doneOpening();
            }
        }
    }

    private void admit(BoardConnection link) {
        boolean wal = Pragmas.apply(link, patienceMillis);
        boolean empty = SqliteSchema.requireBoard(open.files(), link) == 0;
        open.guard().watch(wal, (int) link.number("PRAGMA page_size"));
        checkHeader(link);
        JournalMode.review(open.files(), wal, link.sqliteVersion(), settings, host);
        if (empty) {
            link.transactions().write(() -> SqliteSchema.create(open.files(), link, settings.newFormat(), getAsLong()));
            checkHeader(link);
        }
    }

    private @Nullable String probeUnderLock(BoardConnection link) {
        link.waitWhenBusy(Math.min(CONFIRM_WAIT_MILLIS, patienceMillis));
        try {
            link.transactions().beginWrite();
            String problem = open.guard().probe();
            link.transactions().rollback();
            return problem;
        } catch (RuntimeException failure) {
            link.transactions().abandon(failure);
            if (SqliteErrors.isBusy(failure)) {
                return null; // Whoever has the lock explains the suspicion, and checks before its own commit.
            }
            throw failure;
        } finally {
            restorePatience(link);
        }
    }
}
