package io.kanban.internal.store.postgres;

import io.kanban.internal.store.postgres.settings.ApplicationName;
import java.time.Duration;

/**
 * Disconnects kanban clients that have frozen while holding row locks. The server's idle timeout already handles a
 * client that freezes between statements, but not one that freezes while sending a statement or reading a result.
 */
final class FrozenClients {
    /** The first key of the lock that marks a transaction as kanban's. "KANW". */
    private static final int MARK = 0x4B414E57;

    private static final String DISCONNECT = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND usename = current_user AND (application_name IN (?, ?)"
            + " OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND classid = " + MARK
            + "))"
            + " AND state = 'active' AND wait_event_type = 'Client'"
            + " AND state_change < clock_timestamp() - ? * interval '1 millisecond'"
            + " AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'tasks'::regclass AND granted"
            + " AND mode IN ('RowShareLock', 'RowExclusiveLock'))";

    private FrozenClients() {}

    /**
     * Marks a write as kanban's when a custom application name hides that. The lock is only a marker, and blocks
     * nobody.
     */
    static void mark(StatementPipeline sql) {
        sql.later("SELECT pg_advisory_xact_lock_shared(" + MARK + ", 0)");
    }

    /** Only kanban's own connections that hold rows of this board are ended. Their work is rolled back and rerun. */
    static void disconnect(StatementPipeline sql, Duration silentFor) {
        sql.later(DISCONNECT, ApplicationName.OF_RELEASE_1, ApplicationName.DEFAULT, silentFor.toMillis());
    }
}
