package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.sql.Connection;
import java.time.Duration;
import java.util.Optional;

/**
 * A plain JDBC connection to a board that is in use, for checks, backups and checkpoints. {@link OpenFiles} counts it
 * with the process's other connections, so opening and closing it cannot cost them their locks. Unlike a store, it
 * opens a quarantined board, and it never puts a board into quarantine.
 */
public final class GuardedConnection implements AutoCloseable {
    private final OpenFiles open;
    private final BoardConnection link;
    private final Duration patience;
    private final boolean wal;
    private boolean closed;

    private GuardedConnection(OpenFiles open, BoardConnection link, boolean wal, Duration patience) {
        this.wal = wal;
        this.open = open;
        this.link = link;
        this.patience = patience;
    }

    /**
     * Connects in auto-commit mode, with the board's pragmas and the patience as its busy timeout.
     *
     * @throws BoardDamagedException if the database is missing or empty, or its header or schema cannot be read
     */
    public static GuardedConnection open(BoardFiles files, boolean readOnly, Duration patience) {
        files.requireBoard();
        OpenFiles open = OpenFiles.join(files);
        try {
            return connect(open, readOnly, new Deadline(patience));
        } catch (RuntimeException failure) {
            open.leave();
            throw explain(files, patience, failure);
        }
    }

    private static GuardedConnection connect(OpenFiles open, boolean readOnly, Deadline deadline) {
        BoardConnection link = open.connect(readOnly, true, deadline);
        try {
            boolean wal = Pragmas.apply(link, (int) deadline.patience().toMillis());
            return new GuardedConnection(open, link, wal, deadline.patience());
        } catch (RuntimeException failure) {
            open.disconnect(link);
            throw failure;
        } finally {
            open.doneOpening();
        }
    }

    /** Do not close it: close this object. */
    public Connection connection() {
        return link.connection();
    }

    public String journalMode() {
        return wal ? "wal" : "delete";
    }

    public String sqliteVersion() {
        return link.sqliteVersion();
    }

    /**
     * What the header check finds. A suspicion is confirmed under the write lock, so this needs a writable connection
     * that is in no transaction.
     */
    public Optional<String> headerProblem() {
        try {
            open.guard().watch(wal, (int) link.number("PRAGMA page_size"));
            if (open.guard().probe() == null) {
                return Optional.empty();
            }
            link.run("BEGIN IMMEDIATE");
            try {
                return Optional.ofNullable(open.guard().probe());
            } finally {
                link.run("ROLLBACK");
            }
        } catch (DetectedDamage | SqlFailure failure) {
            if (failure instanceof DetectedDamage || SqliteErrors.isDamage(failure)) {
                return Optional.of(SqliteErrors.describe(failure));
            }
            throw explain(open.files(), patience, failure);
        }
    }

    /** Throws unless the database is a board's, of a format that this release knows, with a sound header. */
    void requireSoundBoard() {
        try {
            SqliteSchema.requireBoard(open.files(), link);
            Optional<String> problem = headerProblem();
            if (problem.isPresent()) {
                throw new DetectedDamage(problem.get());
            }
        } catch (RuntimeException failure) {
            throw explain(open.files(), patience, failure);
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            open.disconnect(link);
            open.leave();
        }
    }

    private static RuntimeException explain(BoardFiles files, Duration patience, RuntimeException failure) {
        if (failure instanceof DetectedDamage) {
            return Quarantine.error(files, SqliteErrors.describe(failure), null);
        }
        return failure instanceof SqlFailure ? SqliteErrors.of(files, patience, failure) : failure;
    }
}
