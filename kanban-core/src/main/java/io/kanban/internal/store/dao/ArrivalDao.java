package io.kanban.internal.store.dao;

import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.store.DefinitionJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The changes that callers have committed and the board has not yet taken in. Only PostgreSQL has their tables. */
@RegisterRowMapper(ArrivalDao.ArrivalMapper.class)
@RegisterRowMapper(ArrivalDao.ArrivingTaskMapper.class)
public interface ArrivalDao {
    /** Follows the size of a row's text, and gives the size of all the rows before it. */
    String SIZE_BEFORE =
            " OVER (ORDER BY id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS before FROM (SELECT * FROM ";

    /** Follows a table's name, and ends the query for a page. */
    String PAGE =
            " WHERE id > :after ORDER BY id LIMIT :most) oldest) page WHERE coalesce(before, 0) < 16777216 ORDER BY id";

    @SqlQuery("SELECT EXISTS (SELECT FROM arrivals) OR EXISTS (SELECT FROM arriving_tasks)")
    boolean any();

    /** The oldest after this id. A page ends early once it holds 16 MiB of text. */
    @SqlQuery("SELECT id, task_id, kind, actor, name, text FROM (SELECT *, sum(octet_length(text))" + SIZE_BEFORE
            + "arrivals" + PAGE)
    List<Arrival> page(long after, int most);

    @SqlQuery("SELECT coalesce(max(id), 0) FROM arrivals")
    long newest();

    /**
     * Makes ready those of these hidden tasks that wait for nothing and queue for no resource, which is most of them.
     * It does in one statement what the rules would do to each row, and returns the lane of each task that it changed.
     */
    @SqlQuery("""
            UPDATE tasks SET status = 'ready', ready_at = :now, archived = 0, version = 1
            WHERE id = ANY (:ids) AND version = 0 AND status || '' = 'todo' AND parent_count = 0 AND flow = 0
                AND not_before IS NULL AND resources IS NULL
            RETURNING id, lane""")
    @KeyColumn("id")
    @ValueColumn("lane")
    Map<Long, String> showPlainTasks(long[] ids, long now);

    @SqlUpdate("DELETE FROM arrivals WHERE id = ANY (:ids)")
    void remove(long[] ids);

    /** Like {@link #page}. */
    @SqlQuery("SELECT id, created_at, actor, definition FROM (SELECT *, sum(octet_length(definition))" + SIZE_BEFORE
            + "arriving_tasks" + PAGE)
    List<ArrivingTask> pageOfTasks(long after, int most);

    @SqlQuery("SELECT coalesce(max(id), 0) FROM arriving_tasks")
    long newestTask();

    @SqlQuery("SELECT id, created_at, actor, definition FROM arriving_tasks WHERE id = ANY (:ids) ORDER BY id")
    List<ArrivingTask> tasks(long[] ids);

    @SqlUpdate("DELETE FROM arriving_tasks WHERE id = ANY (:ids)")
    void removeTasks(long[] ids);

    final class ArrivingTaskMapper implements RowMapper<ArrivingTask> {
        @Override
        public ArrivingTask map(ResultSet row, StatementContext context) throws SQLException {
            return new ArrivingTask(
                    row.getLong("id"),
                    row.getLong("created_at"),
                    row.getString("actor"),
                    DefinitionJson.decode(row.getString("definition")));
        }
    }

    final class ArrivalMapper implements RowMapper<Arrival> {
        @Override
        public Arrival map(ResultSet row, StatementContext context) throws SQLException {
            return new Arrival(
                    row.getLong("id"),
                    row.getLong("task_id"),
                    row.getString("kind"),
                    row.getString("actor"),
                    row.getString("name"),
                    row.getString("text"));
        }
    }
}
