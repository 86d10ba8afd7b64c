package io.kanban.internal.maintenance.support;

import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** What SQLite says about a database as a whole. */
public interface PragmaDao {
    /** The format of a board, or the version of a search index. */
    @SqlQuery("PRAGMA user_version")
    int userVersion();

    @SqlQuery("PRAGMA application_id")
    int applicationId();

    /** The value of any pragma that is a number. */
    @SqlQuery("PRAGMA <name>")
    long number(@Define String name);

    @SqlQuery("PRAGMA freelist_count")
    long freePages();

    /** Writes the WAL into the database and empties it. Returns true if another connection prevented that. */
    @SqlQuery("PRAGMA wal_checkpoint(TRUNCATE)")
    boolean checkpointIsBlocked();

    @SqlQuery("SELECT sqlite_version()")
    String sqliteVersion();
}
