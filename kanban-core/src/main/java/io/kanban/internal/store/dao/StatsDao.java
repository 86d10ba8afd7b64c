package io.kanban.internal.store.dao;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The queries behind {@link StatsQueries}. */
@RegisterRowMapper(StatsDao.LaneCountMapper.class)
public interface StatsDao {
    /** Stands for a status in the count of the tasks that are stored as todo although their start time has come. */
    String DUE = "due";

    record LaneCount(String lane, String status, long tasks) {}

    @SqlQuery("SELECT lane, status, sum(tasks) AS tasks FROM counters GROUP BY lane, status HAVING sum(tasks) <> 0"
            + " UNION ALL SELECT lane, '" + DUE + "', count(*) FROM tasks"
            + " WHERE status = 'todo' AND ready_at <= :now GROUP BY lane")
    List<LaneCount> counts(long now);

    /** There is one subquery for each status, so that each reads a single entry of the index. */
    @SqlQuery("SELECT min(ready_at) FROM ("
            + "SELECT min(ready_at) AS ready_at FROM tasks WHERE status = 'ready' AND ready_at IS NOT NULL UNION ALL"
            + " SELECT min(ready_at) FROM tasks WHERE status = 'todo' AND ready_at IS NOT NULL) firsts")
    Optional<Long> firstReadyAt();

    final class LaneCountMapper implements RowMapper<LaneCount> {
        @Override
        public LaneCount map(ResultSet row, StatementContext context) throws SQLException {
            return new LaneCount(row.getString("lane"), row.getString("status"), row.getLong("tasks"));
        }
    }
}
