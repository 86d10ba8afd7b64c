package io.kanban.internal.maintenance.support;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.process.TemporaryFolders;
import io.kanban.internal.store.Handles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * One connection to a SQLite file other than a live board: a search index, a backup, or a board that is being built.
 */
public final class SideDatabase implements AutoCloseable {
    /** Shared by the connections that maintenance opens, so that Jdbi examines each DAO only once. */
    static final Handles HANDLES = new Handles();

    private final String name;
    private final Connection connection;
    private final Handle handle;

    private SideDatabase(String name, String url, boolean readOnly) {
        this.name = name;
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setGetGeneratedKeys(false);
        config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        if (!TemporaryFolders.existForSqlite()) {
            config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        }
        try {
            connection = config.createConnection("jdbc:sqlite:" + url);
        } catch (SQLException failed) {
            throw new Failure(name, failed);
        }
        handle = HANDLES.open(connection, new DefaultStatementBuilder());
    }

    /** Creates the file if it is missing. */
    public static SideDatabase open(Path file) {
        return new SideDatabase(file.toString(), file.toUri().toASCIIString(), false);
    }

    /** For a file that is thrown away after any failure, and synced once when it is whole. */
    public static SideDatabase draft(Path file) {
        SideDatabase draft = open(file);
        try {
            draft.pragma("synchronous = OFF");
            return draft;
        } catch (Failure failed) {
            draft.close();
            throw failed;
        }
    }

    /** For a file that nobody writes. It takes no lock and creates nothing beside the file. */
    public static SideDatabase readOnly(Path file) {
        return new SideDatabase(file.toString(), file.toUri().toASCIIString() + "?immutable=1", true);
    }

    /** A database that lasts as long as the connection. */
    public static SideDatabase temporary() {
        return new SideDatabase("a temporary database", "file:", false);
    }

    /** Runs the body in auto-commit mode. */
    public <T> T call(Function<Handle, T> body) {
        try {
            return body.apply(handle);
        } catch (JdbiException failed) {
            throw new Failure(name, failed);
        }
    }

    public void pragma(String setting) {
        call(open -> PlainStatement.runToEnd(open, "PRAGMA " + setting));
    }

    /** Runs the body in one write transaction. After a failure the database is only good for closing. */
    public <T> T write(Function<Handle, T> body) {
        return call(open -> {
            open.execute("BEGIN IMMEDIATE");
            T result = body.apply(open);
            open.execute("COMMIT");
            return result;
        });
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failed) {
            throw new Failure(name, failed);
        }
    }

    /** An error of a side database, which must not be taken for one of the board. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final SQLiteErrorCode code;

        public Failure(String name, Exception cause) {
            super(name + ": " + root(cause).getMessage(), cause);
            code = root(cause) instanceof SQLiteException sqlite
                    ? SQLiteErrorCode.getErrorCode(sqlite.getResultCode().code & 0xff)
                    : SQLiteErrorCode.UNKNOWN_ERROR;
        }

        private static Throwable root(Throwable error) {
            Throwable cause = error.getCause();
            return cause == null || error instanceof SQLException ? error : root(cause);
        }

        /** Whether the file's content is at fault, and not the disk, its modes or a lock. */
        public boolean isContent() {
            return switch (code) {
                case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR, SQLITE_CONSTRAINT, SQLITE_TOOBIG -> true;
                default -> false;
            };
        }

        @Override
        public String getMessage() {
            return String.valueOf(super.getMessage());
        }

        public boolean isBusy() {
            return code == SQLiteErrorCode.SQLITE_BUSY;
        }

        /** The error for a caller who was trying to do this, as in "cannot write the backup". */
        public KanbanException explain(String doing) {
            String message = "cannot " + doing + ": " + getMessage();
            if (isBusy()) {
                return new TryLaterException("busy", message, "Try again.", this);
            }
            if (code == SQLiteErrorCode.SQLITE_FULL) {
                return new TryLaterException("disk_full", message, "Free some space, then try again.", this);
            }
            return isContent()
                    ? new BoardDamagedException("damaged", message, "Run `kanban doctor`.", this)
                    : new BoardUnusableException("unusable", message, null, this);
        }
    }
}
