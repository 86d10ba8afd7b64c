package io.kanban.internal.store.dao;

import io.kanban.internal.model.ResourceRow;
import io.kanban.internal.store.NameList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.BindFields;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jdbi.v3.sqlobject.statement.UseRowMapper;
import org.jspecify.annotations.Nullable;

/** The settings of resources, and how much the resources and the rates are used. */
public interface ResourceDao {
    /** A number of tasks that queue for all of these resources. */
    record Queued(List<String> resources, long tasks) {}

    @SqlUpdate("INSERT INTO resources (name, slot_limit) VALUES (:name, :limit)"
            + " ON CONFLICT (name) DO UPDATE SET slot_limit = excluded.slot_limit")
    void setLimit(String name, int limit);

    @SqlUpdate("UPDATE resources SET rate_runs = :runs, rate_period_ms = :periodMillis, prefix = :prefix,"
            + " ordered = :ordered WHERE name = :name")
    void setNewerSettings(@BindFields ResourceRow resource, @Nullable Integer runs, @Nullable Long periodMillis);

    @SqlUpdate("DELETE FROM resources WHERE name = :name")
    boolean delete(String name);

    @SqlQuery("SELECT resource, count(*) AS tasks FROM resource_users WHERE holding = 0 GROUP BY resource"
            + " ORDER BY 2 DESC, 1 LIMIT :most")
    @KeyColumn("resource")
    @ValueColumn("tasks")
    Map<String, Long> longestQueues(int most);

    /**
     * The queue of each resource that has settings. That of a prefix covers every name that starts with it.
     *
     * @param last the highest character
     */
    @SqlQuery("SELECT r.name, (SELECT count(*) FROM resource_users u WHERE u.holding = 0 AND u.resource >= r.name"
            + " AND u.resource <= r.name || CASE r.prefix WHEN 1 THEN :last ELSE '' END) AS tasks FROM resources r")
    @KeyColumn("name")
    @ValueColumn("tasks")
    Map<String, Long> queuesOfSettings(String last);

    /** For format 1, where only ready tasks count, and one resource may come several times. */
    @SqlQuery(
            "SELECT resources, count(*) FROM tasks WHERE status = 'ready' AND resources IS NOT NULL GROUP BY resources")
    @UseRowMapper(QueuedMapper.class)
    List<Queued> readyByResources();

    /** How many starts count against the rate of each limiter whose name begins so. */
    @SqlQuery("SELECT limiter, count(*) AS starts FROM rate_starts WHERE expires_at > :now"
            + " AND substr(limiter, 1, length(:kind)) = :kind GROUP BY limiter")
    @KeyColumn("limiter")
    @ValueColumn("starts")
    Map<String, Integer> recentStarts(String kind, long now);

    @SqlQuery("SELECT count(*) FROM rate_starts WHERE limiter = :limiter AND expires_at + 0 > :now")
    int recentStartsOf(String limiter, long now);

    @SqlQuery("SELECT count(*) FROM resource_users WHERE resource = :name AND holding = 0")
    long queuedFor(String name);

    final class QueuedMapper implements RowMapper<Queued> {
        @Override
        public Queued map(ResultSet row, StatementContext context) throws SQLException {
            return new Queued(NameList.decode(row.getString(1)), row.getLong(2));
        }
    }
}
