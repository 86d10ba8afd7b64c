package io.kanban.internal.store.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Finds the highest event id that is safe to read up to. Transactions can commit out of id order, so a reader that
 * simply remembered the highest id it saw could skip an event that commits late.
 *
 * <p>Before a writer takes its first event id, it takes a shared advisory lock whose key is the last id given out.
 * Nobody waits for that lock; it is only a marker. Every id up to the smallest such key in {@code pg_locks} belongs to
 * a transaction that has ended.
 */
final class EventHorizon {
    private static final String LAST_ID = "CASE WHEN is_called THEN last_value ELSE 0 END";

    private static final String MARK = "SELECT " + marker("'events'::regclass") + " FROM event_ids";

    private static final String MARKS = "SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory'"
            + " AND objsubid = 2 AND classid = ?::regclass AND pid <> pg_backend_pid()"
            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

    private static final long MOST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final String lastId;
    private final String table;
    private volatile long longWriter = -1;

    EventHorizon(String quotedSchema) {
        lastId = "SELECT " + LAST_ID + " FROM " + quotedSchema + ".event_ids";
        table = quotedSchema + ".events";
    }

    /**
     * An expression on the row of {@code event_ids} that takes the lock. A key has 32 bits, which is enough to tell how
     * far behind the last id it is.
     */
    static String marker(String idOfEvents) {
        return "pg_advisory_xact_lock_shared(" + idOfEvents + "::oid::int, (" + LAST_ID + ")::bit(32)::int)";
    }

    static void mark(StatementPipeline sql) {
        sql.later(MARK);
    }

    /**
     * Returns the horizon, which is valid for snapshots taken after this call. It waits briefly for commits in
     * progress, so that callers see their own writes, but waits only once for a long writer such as an import.
     */
    long find(StatementPipeline sql) {
        long[] given = new long[1];
        sql.later(answer -> given[0] = onlyNumber(answer.getResultSet()), lastId);
        long start = System.nanoTime();
        for (long nap = 200_000; ; nap *= 2) {
            int behind = 0;
            for (long key : sql.list(MARKS, row -> row.getLong(1), table)) {
                behind = Math.max(behind, (int) (given[0] - key));
            }
            long horizon = given[0] - behind;
            if (behind == 0 || horizon == longWriter) {
                return horizon;
            }
            if (System.nanoTime() - start > MOST_WAIT_NANOS) {
                longWriter = horizon;
                return horizon;
            }
            LockSupport.parkNanos(Math.min(nap, MOST_WAIT_NANOS / 25));
        }
    }

    private static long onlyNumber(ResultSet row) throws SQLException {
        row.next();
        return row.getLong(1);
    }
}
