package io.kanban.internal.store.fast;

import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.ScheduleDao;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.OptionalLong;

/**
 * What a ticker must know to tell when its work is due, read in one statement. Every worker and dispatcher keeps asking
 * for it. With DAOs, each would spend some tenths of a second on setting those up, even without a schedule or a hook.
 *
 * @param handledUntil the latest of any schedule's; empty if there is no schedule
 * @param workerCheckAt when the next check of a silent worker is due
 */
public record TickerSnapshot(
        OptionalLong firingAt,
        OptionalLong handledUntil,
        OptionalLong trimAt,
        OptionalLong workerCheckAt,
        boolean anyBacklog,
        boolean anyQueuedFiring,
        boolean anyHook) {
    private static final String QUERY = "SELECT (SELECT min(due_at) FROM schedules WHERE due_at IS NOT NULL),"
            + " (SELECT max(handled_until) FROM schedules),"
            + " (SELECT min(trim_at) FROM schedules WHERE trim_at IS NOT NULL),"
            + " (SELECT check_at FROM workers WHERE seen_at <= ? ORDER BY check_at LIMIT 1),"
            + " (SELECT min(name) FROM schedules WHERE " + ScheduleDao.BACKLOG + "),"
            + " (SELECT batch FROM tasks WHERE " + FiringDao.QUEUED + " AND batch > '' ORDER BY batch LIMIT 1),"
            + " (SELECT min(name) FROM hooks)";

    /** A worker counts as silent if it was last seen at the given time or earlier. */
    public static TickerSnapshot read(Transaction transaction, long silentIfSeenBy) {
        return Sql.of(transaction)
                .first(
                        QUERY,
                        row -> new TickerSnapshot(
                                time(row, 1),
                                time(row, 2),
                                time(row, 3),
                                time(row, 4),
                                row.getString(5) != null,
                                row.getString(6) != null,
                                row.getString(7) != null),
                        silentIfSeenBy)
                .orElseThrow();
    }

    private static OptionalLong time(ResultSet row, int column) throws SQLException {
        Long time = Sql.nullableLong(row, column);
        return time == null ? OptionalLong.empty() : OptionalLong.of(time);
    }
}
