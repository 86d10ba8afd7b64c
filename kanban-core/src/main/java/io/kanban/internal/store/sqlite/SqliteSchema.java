package io.kanban.internal.store.sqlite;

import io.kanban.BoardUnusableException;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.FormatScripts;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import java.sql.SQLException;

/** Tells whether a SQLite database is a board's and which format it has, and makes a new board's tables. */
public final class SqliteSchema {
    /** "KANB". */
    public static final int APPLICATION_ID = 0x4B414E42;

    private SqliteSchema() {}

    /** Refuses a database that is not a board, or is too new. Returns its format, which is 0 while it has no tables. */
    static int requireBoard(BoardFiles files, BoardConnection connection) {
        if (connection.number("PRAGMA application_id") != APPLICATION_ID) {
            if (files.marker().toFile().exists()) {
                throw new DetectedDamage("board.db is a SQLite database, but not a board's");
            }
            throw new BoardUnusableException(
                    "not_a_board",
                    files.database() + " is another program's database",
                    "Choose another directory for the board.");
        }
        return version(files, connection);
    }

    /** Read for each transaction, because another process may upgrade the board while this one has it open. */
    static int format(BoardFiles files, BoardConnection connection) {
        int version = version(files, connection);
        if (version == 0) {
            throw new DetectedDamage("the format of board.db went back to 0 while in use");
        }
        return version;
    }

    /** Makes the tables of a new board, unless another process got here first. The caller holds the write lock. */
    static void create(BoardFiles files, BoardConnection connection, int format, long now) {
        if (version(files, connection) == 0) {
            try {
                FormatScripts.SQLITE.apply(connection.connection(), 0, format);
            } catch (SQLException failed) {
                throw new SqlFailure(failed);
            }
            connection.run("INSERT INTO board (singleton, board_id, created_at) VALUES (1, lower(hex(randomblob(16))), "
                    + now + ")");
        }
    }

    private static int version(BoardFiles files, BoardConnection connection) {
        long version = connection.number("PRAGMA user_version");
        if (version < 0) {
            throw new DetectedDamage("board.db gives its format as " + version);
        }
        if (version > Store.FORMAT) {
            throw new BoardUnusableException(
                    "format_too_new",
                    "the board at " + files.directory() + " has format " + version + ", and this release knows"
                            + " formats up to " + Store.FORMAT,
                    "Upgrade kanban. The board was not changed.");
        }
        return (int) version;
    }
}
