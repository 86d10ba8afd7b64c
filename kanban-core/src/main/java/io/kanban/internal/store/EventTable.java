package io.kanban.internal.store;

import io.kanban.Event;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads events, never past the horizon behind which one could still appear. {@link Ledger} writes them. */
public final class EventTable {
    private static final String SELECT =
            "SELECT id, task_id, run_id, kind, actor, at, data FROM events WHERE id > ? AND id <= ?";
    private static final String PAGE = " ORDER BY id LIMIT 1000";

    private final Sql sql;
    private final Dialect dialect;

    public EventTable(Transaction transaction) {
        sql = transaction.sql();
        dialect = transaction.dialect();
    }

    public List<Event> pageAfter(long afterId) {
        return sql.list(SELECT + PAGE, EventTable::read, afterId, dialect.eventHorizon(sql));
    }

    public List<Event> pageOfTask(long taskId, long afterId) {
        return sql.list(
                SELECT + " AND task_id = ?" + PAGE, EventTable::read, afterId, dialect.eventHorizon(sql), taskId);
    }

    public long latestId() {
        return sql.number("SELECT max(id) FROM events WHERE id <= ?", dialect.eventHorizon(sql));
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
