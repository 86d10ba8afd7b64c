package io.kanban.internal.store.fast;

import io.kanban.internal.store.Transaction;
import java.util.List;
import java.util.Optional;

/** What {@code stats} reads on every board. It is often a program's only question, and a DAO takes long to set up. */
public final class StatsTable {
    /** Stands for a status in the count of the tasks that are stored as todo although their start time has come. */
    public static final String DUE = "due";

    private final Sql sql;

    public record LaneCount(String lane, String status, long tasks) {}

    public StatsTable(Transaction transaction) {
        sql = Sql.of(transaction);
    }

    public List<LaneCount> counts(long now) {
        return sql.list(
                "SELECT lane, status, sum(tasks) FROM counters GROUP BY lane, status HAVING sum(tasks) <> 0"
                        + " UNION ALL SELECT lane, '" + DUE + "', count(*) FROM tasks"
                        + " WHERE status = 'todo' AND ready_at <= ? GROUP BY lane",
                row -> new LaneCount(row.getString(1), row.getString(2), row.getLong(3)),
                now);
    }

    /** There is one subquery for each status, so that each reads a single entry of the index. */
    public Optional<Long> firstReadyAt() {
        return sql.list(
                        "SELECT min(ready_at) FROM (SELECT min(ready_at) AS ready_at FROM tasks"
                                + " WHERE status = 'ready' AND ready_at IS NOT NULL UNION ALL"
                                + " SELECT min(ready_at) FROM tasks WHERE status = 'todo' AND ready_at IS NOT NULL) firsts",
                        row -> Optional.ofNullable(Sql.nullableLong(row, 1)))
                .get(0);
    }

    public boolean anyDispatcher() {
        return sql.number("SELECT 1 FROM dispatchers LIMIT 1") != 0;
    }
}
