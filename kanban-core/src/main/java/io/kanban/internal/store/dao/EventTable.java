package io.kanban.internal.store.dao;

import io.kanban.Event;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads events, never past the horizon behind which one could still appear. {@link EventBuffer} writes them. */
public final class EventTable {
    private static final String COLUMNS = "SELECT id, task_id, run_id, kind, actor, at, ";

    /** Data can hold a whole result, and a thousand of those must not be in memory at once. */
    private static final String IS_LARGE = "length(data) > 16384";

    private static final int MOST_LARGE_IN_A_PAGE = 32;
    private static final String SELECT = COLUMNS + "CASE WHEN " + IS_LARGE + " THEN NULL ELSE data END, CASE WHEN "
            + IS_LARGE + " THEN 1 ELSE 0 END FROM events WHERE id > ? AND id <= ?";
    private static final String PAGE = " ORDER BY id LIMIT 1000";

    private final Sql sql;
    private final Dialect dialect;

    public EventTable(Transaction transaction) {
        sql = transaction.sql();
        dialect = transaction.dialect();
    }

    public List<Event> pageAfter(long afterId) {
        return page(SELECT + PAGE, afterId, dialect.eventHorizon());
    }

    public List<Event> pageOfTask(long taskId, long afterId) {
        return page(SELECT + " AND task_id = ?" + PAGE, afterId, dialect.eventHorizon(), taskId);
    }

    public long latestId() {
        return sql.number("SELECT max(id) FROM events WHERE id <= ?", dialect.eventHorizon());
    }

    /** The number of the run that last completed the task. Empty if that was done without a claim, or never. */
    public Optional<Long> runOfLastCompletion(long taskId) {
        return sql.first(
                "SELECT number FROM runs WHERE id ="
                        + " (SELECT run_id FROM events WHERE task_id = ? AND kind = 'completed' ORDER BY id DESC LIMIT 1)",
                row -> row.getLong(1),
                taskId);
    }

    /** The data of those of the task's events that may have this field, oldest first. */
    public List<Map<String, Object>> dataWithField(long taskId, String field) {
        return sql.list(
                "SELECT data FROM events WHERE task_id = ? AND data LIKE ? ORDER BY id",
                row -> FlatJson.readObject(row.getString(1)),
                taskId,
                "%\"" + field + "\"%");
    }

    /** Reads each large event by itself, and ends the page early after some dozens of them. */
    private List<Event> page(String query, Object... values) {
        List<Event> page = new ArrayList<>();
        int large = 0;
        for (Map.Entry<Event, Boolean> found :
                sql.list(query, row -> Map.entry(read(row), row.getInt(8) != 0), values)) {
            if (!found.getValue()) {
                page.add(found.getKey());
            } else if (large++ < MOST_LARGE_IN_A_PAGE) {
                page.addAll(sql.list(
                        COLUMNS + "data FROM events WHERE id = ?",
                        EventTable::read,
                        found.getKey().id()));
            } else {
                break;
            }
        }
        return page;
    }

    private static Event read(ResultSet row) throws SQLException {
        return new Row(
                row.getLong(1),
                optional(Sql.nullableLong(row, 2)),
                optional(Sql.nullableLong(row, 3)),
                row.getString(4),
                row.getString(5),
                Instant.ofEpochMilli(row.getLong(6)),
                FlatJson.readObject(row.getString(7)));
    }

    private static OptionalLong optional(@Nullable Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    private record Row(
            long id,
            OptionalLong taskId,
            OptionalLong runId,
            String kind,
            String actor,
            Instant at,
            Map<String, Object> data)
            implements Event {}
}
