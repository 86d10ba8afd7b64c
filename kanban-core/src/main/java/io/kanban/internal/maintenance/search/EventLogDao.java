package io.kanban.internal.maintenance.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** What a search index reads of a board's events, to learn which tasks have changed. */
@RegisterRowMapper(EventLogDao.LoggedEventMapper.class)
interface EventLogDao {
    /** An event of the board itself has the task id 0. */
    record LoggedEvent(long id, long taskId, String kind, long at) {}

    /** Written out, because an index reads every event and mapping by reflection is slow. */
    final class LoggedEventMapper implements RowMapper<LoggedEvent> {
        @Override
        public LoggedEvent map(ResultSet row, StatementContext context) throws SQLException {
            return new LoggedEvent(row.getLong("id"), row.getLong("task_id"), row.getString("kind"), row.getLong("at"));
        }
    }

    @SqlQuery("SELECT id, task_id, kind, at FROM events WHERE id <= :horizon ORDER BY id DESC LIMIT 1")
    Optional<LoggedEvent> newest(long horizon);

    @SqlQuery("SELECT id, task_id, kind, at FROM events WHERE id > :after AND id <= :horizon ORDER BY id LIMIT :limit")
    List<LoggedEvent> between(long after, long horizon, int limit);

    @SqlQuery("SELECT EXISTS (SELECT 1 FROM events WHERE id = :id AND at <> :at)")
    boolean hasOtherEvent(long id, long at);
}
