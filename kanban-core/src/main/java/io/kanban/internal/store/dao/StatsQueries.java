package io.kanban.internal.store.dao;

import io.kanban.TaskStatus;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.RunTable;
import io.kanban.internal.store.fast.TaskColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Counts and times that cost the same on any size of board. */
public final class StatsQueries {
    private final Sql sql;

    public StatsQueries(Transaction transaction) {
        sql = transaction.sql();
    }

    public static Map<TaskStatus, Long> zeroes() {
        Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
        for (TaskStatus status : TaskStatus.values()) {
            counts.put(status, 0L);
        }
        return counts;
    }

    /** Unarchived tasks by lane and by the status that users see. Lanes with none are left out. */
    public Map<String, Map<TaskStatus, Long>> byLane(long now) {
        record Count(String lane, String status, long tasks) {}
        Map<String, Map<TaskStatus, Long>> lanes = new TreeMap<>();
        for (Count count : sql.list(
                "SELECT lane, status, sum(tasks) FROM counters GROUP BY lane, status HAVING sum(tasks) <> 0"
                        + " UNION ALL SELECT lane, 'due', count(*) FROM tasks WHERE status = 'todo' AND ready_at <= ? GROUP BY lane",
                row -> new Count(row.getString(1), row.getString(2), row.getLong(3)),
                now)) {
            Map<TaskStatus, Long> counts = lanes.computeIfAbsent(count.lane(), lane -> zeroes());
            if (count.status().equals("due")) {
                counts.merge(TaskStatus.TODO, -count.tasks(), Long::sum);
                counts.merge(TaskStatus.READY, count.tasks(), Long::sum);
            } else {
                counts.merge(TaskColumns.status(count.status()), count.tasks(), Long::sum);
            }
        }
        return lanes;
    }

    /** Since when the oldest ready task has been so. */
    public Optional<Long> oldestReadyAt(long now) {
        return earliest("SELECT " + firstReadyAt("ready") + ", " + firstReadyAt("todo"))
                .filter(at -> at <= now);
    }

    /** When the next start time, back-off or lease that this host may settle ends. */
    public Optional<Long> nextDeadline(String hostId) {
        return earliest(
                "SELECT " + firstReadyAt("todo") + ", (SELECT min(lease_expires_at) FROM runs WHERE " + RunTable.LAPSED
                        + ")",
                Long.MAX_VALUE,
                hostId);
    }

    private static String firstReadyAt(String status) {
        return "(SELECT min(ready_at) FROM tasks WHERE status = '" + status + "' AND ready_at IS NOT NULL)";
    }

    private Optional<Long> earliest(String twoTimes, Object... values) {
        return sql.first(twoTimes, row -> Math.min(orNever(row, 1), orNever(row, 2)), values)
                .filter(at -> at != Long.MAX_VALUE);
    }

    private static long orNever(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(Sql.nullableLong(row, column), Long.MAX_VALUE);
    }
}
