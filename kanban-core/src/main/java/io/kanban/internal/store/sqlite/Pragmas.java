package io.kanban.internal.store.sqlite;

import io.kanban.BoardUnusableException;
import io.kanban.internal.process.TemporaryFolders;

/** The settings that every connection gets. SQLite ignores a pragma that it does not like, so each is read back. */
final class Pragmas {
    /** What the WAL file is cut back to once a checkpoint has emptied it. */
    static final long WAL_LIMIT_BYTES = 8 << 20;

    private static final int FULL = 2;

    /** With a rollback journal, removing the journal is the commit, and only this level syncs that. */
    private static final int EXTRA = 3;

    private static final int IN_MEMORY = 2;

    private Pragmas() {}

    /** Applies them, leaving the journal mode as the file has it. Returns whether that is WAL. */
    static boolean apply(BoardConnection connection, int busyMillis) {
        set(connection, "busy_timeout", busyMillis);
        set(connection, "cell_size_check", 1);
        boolean wal = connection.run("PRAGMA journal_mode").equals("wal");
        set(connection, "synchronous", wal ? FULL : EXTRA);
        set(connection, "secure_delete", 1);
        set(connection, "foreign_keys", 1);
        set(connection, "wal_autocheckpoint", 100);
        set(connection, "journal_size_limit", WAL_LIMIT_BYTES);
        // On macOS a plain fsync stops at the drive's cache. Elsewhere this changes nothing.
        set(connection, "fullfsync", 1);
        if (!TemporaryFolders.existForSqlite()) {
            set(connection, "temp_store", IN_MEMORY);
        }
        return wal;
    }

    private static void set(BoardConnection connection, String name, long value) {
        connection.run("PRAGMA " + name + " = " + value);
        String actual = connection.run("PRAGMA " + name);
        if (!actual.equals(Long.toString(value))) {
            throw new BoardUnusableException(
                    "unsafe_sqlite",
                    "SQLite " + connection.sqliteVersion() + " left " + name + " at '" + actual + "' instead of "
                            + value,
                    "Use the sqlite-jdbc version that kanban depends on.");
        }
    }
}
