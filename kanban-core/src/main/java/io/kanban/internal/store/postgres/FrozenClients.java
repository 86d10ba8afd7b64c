package io.kanban.internal.store.postgres;

import java.time.Duration;

/**
 * The server itself ends a transaction whose client is silent between statements. This covers the client that froze
 * in the middle of sending a statement or of taking a result, which the server does not count as idle.
 */
final class FrozenClients {
    private static final String DISCONNECT = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND usename = current_user AND application_name = ?"
            + " AND state = 'active' AND wait_event_type = 'Client'"
            + " AND state_change < clock_timestamp() - ? * interval '1 millisecond'"
            + " AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'tasks'::regclass AND granted"
            + " AND mode IN ('RowShareLock', 'RowExclusiveLock'))";

    static final String APPLICATION = "kanban";

    private FrozenClients() {}

    /** Only kanban's own connections that hold rows of this board are ended. Their work is rolled back and rerun. */
    static void disconnect(Pipeline sql, Duration silentFor) {
        sql.later(DISCONNECT, APPLICATION, silentFor.toMillis());
    }
}
