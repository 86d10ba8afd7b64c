package io.kanban.internal.store.fast;

import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.ScheduleDao;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What every worker and dispatcher keeps asking to learn when timed work is due. With DAOs, each of them would spend
 * some tenths of a second on setting those up, even on a board that has no schedule and no hook.
 */
public final class DueTimeTable {
    private final Sql sql;

    /**
     * All schedules at a glance.
     *
     * @param handledUntil the latest of any; null if there is no schedule
     */
    public record ScheduleSummary(
            @Nullable Long dueAt, @Nullable Long handledUntil, boolean anyBacklog) {}

    public DueTimeTable(Transaction transaction) {
        sql = Sql.of(transaction);
    }

    public ScheduleSummary schedules() {
        return sql.first(
                        "SELECT (SELECT min(due_at) FROM schedules WHERE due_at IS NOT NULL),"
                                + " (SELECT max(handled_until) FROM schedules),"
                                + " (SELECT min(name) FROM schedules WHERE " + ScheduleDao.BACKLOG + ")",
                        row -> new ScheduleSummary(
                                Sql.nullableLong(row, 1), Sql.nullableLong(row, 2), row.getString(3) != null))
                .orElseThrow();
    }

    public OptionalLong nextTrim() {
        return time("SELECT trim_at FROM schedules WHERE trim_at IS NOT NULL ORDER BY trim_at LIMIT 1");
    }

    public boolean anyQueuedFiring() {
        return sql.number("SELECT 1 FROM tasks WHERE " + FiringDao.QUEUED + " AND batch > ? ORDER BY batch LIMIT 1", "")
                != 0;
    }

    public boolean anyHook() {
        return sql.number("SELECT 1 FROM hooks ORDER BY name LIMIT 1") != 0;
    }

    /** When the next check is due of a worker that was last seen at this time or earlier. */
    public OptionalLong nextWorkerCheck(long seenBy) {
        return time("SELECT check_at FROM workers WHERE seen_at <= ? ORDER BY check_at LIMIT 1", seenBy);
    }

    private OptionalLong time(String query, Object... values) {
        return sql.first(query, row -> OptionalLong.of(row.getLong(1)), values).orElse(OptionalLong.empty());
    }
}
