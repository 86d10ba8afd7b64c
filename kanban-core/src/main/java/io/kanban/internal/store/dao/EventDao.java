package io.kanban.internal.store.dao;

import io.kanban.Event;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.FlatJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The queries behind {@link EventReader}. */
@RegisterRowMapper(EventDao.EventMapper.class)
@RegisterRowMapper(EventDao.PageEntryMapper.class)
public interface EventDao {
    String COLUMNS = "id, task_id, run_id, kind, actor, at";

    /** An event's data can hold a whole result, and a thousand of those must not be in memory at once. */
    String IS_LARGE = "length(data) > 16384";

    String PAGE = "SELECT " + COLUMNS + ", CASE WHEN " + IS_LARGE + " THEN NULL ELSE data END AS data, CASE WHEN "
            + IS_LARGE + " THEN 1 ELSE 0 END AS is_large FROM events WHERE id > :afterId AND id <= :horizon";
    String PAGE_END = " ORDER BY id LIMIT 1000";

    record StoredEvent(
            long id,
            OptionalLong taskId,
            OptionalLong runId,
            String kind,
            String actor,
            Instant at,
            Map<String, Object> data)
            implements Event {}

    /** An event of a page. A large one comes without its data. */
    record PageEntry(Event event, boolean large) {}

    @SqlQuery(PAGE + PAGE_END)
    List<PageEntry> page(long afterId, long horizon);

    @SqlQuery(PAGE + " AND task_id = :taskId" + PAGE_END)
    List<PageEntry> pageOfTask(long taskId, long afterId, long horizon);

    @SqlQuery("SELECT " + COLUMNS + ", data FROM events WHERE id = :id")
    Optional<Event> find(long id);

    @SqlQuery("SELECT coalesce(max(id), 0) FROM events WHERE id <= :horizon")
    long latestId(long horizon);

    @SqlQuery("SELECT number FROM runs WHERE id = (SELECT run_id FROM events"
            + " WHERE task_id = :taskId AND kind = 'completed' ORDER BY id DESC LIMIT 1)")
    Optional<Long> runOfLastCompletion(long taskId);

    @SqlQuery("SELECT " + COLUMNS + ", data FROM events WHERE task_id = :taskId AND data LIKE :pattern ORDER BY id")
    List<Event> withDataLike(long taskId, String pattern);

    /**
     * The newest events of no task whose data holds the text. LIKE would ignore case on SQLite. Ordering by the task too
     * makes PostgreSQL use the index, and so read no task's events.
     */
    @SqlQuery("SELECT " + COLUMNS + ", data FROM events WHERE task_id IS NULL AND kind = :kind"
            + " AND replace(data, :text, '') <> data ORDER BY task_id DESC, id DESC LIMIT :most")
    List<Event> newestOfBoard(String kind, String text, int most);

    /** The events of comments, with their data, and those that can follow or come between them, without. */
    @SqlQuery("SELECT " + COLUMNS
            + ", CASE WHEN kind = 'commented' THEN data END AS data FROM events WHERE task_id = :taskId"
            + " AND kind IN ('commented', 'changes_requested', 'unblocked', 'blocked', 'claimed') ORDER BY id")
    List<Event> commentsAndReturns(long taskId);

    final class EventMapper implements RowMapper<Event> {
        @Override
        public Event map(ResultSet row, StatementContext context) throws SQLException {
            return new StoredEvent(
                    row.getLong("id"),
                    optional(row, "task_id"),
                    optional(row, "run_id"),
                    row.getString("kind"),
                    row.getString("actor"),
                    Instant.ofEpochMilli(row.getLong("at")),
                    FlatJson.readObject(row.getString("data")));
        }

        private static OptionalLong optional(ResultSet row, String column) throws SQLException {
            Long value = ColumnValues.nullableLong(row, column);
            return value == null ? OptionalLong.empty() : OptionalLong.of(value);
        }
    }

    final class PageEntryMapper implements RowMapper<PageEntry> {
        private final EventMapper events = new EventMapper();

        @Override
        public PageEntry map(ResultSet row, StatementContext context) throws SQLException {
            return new PageEntry(events.map(row, context), ColumnValues.flag(row, "is_large"));
        }
    }
}
