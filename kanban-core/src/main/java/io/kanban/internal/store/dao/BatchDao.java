package io.kanban.internal.store.dao;

import java.util.List;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The statements about batches. Those that name a batch go through the index {@code tasks_batch}. */
public interface BatchDao {
    /** A batch's tasks of one status, as users see it. {@code lastEnd} means something only for a final status. */
    record StatusGroup(String seen, long tasks, long firstId, long firstCreation, long lastEnd) {}

    record BatchName(String batch, long id) {}

    @SqlQuery("SELECT " + TaskFilter.SEEN_STATUS + " AS seen, count(*) AS tasks, min(id) AS first_id,"
            + " min(created_at) AS first_creation, max(coalesce(finished_at, updated_at)) AS last_end"
            + " FROM tasks WHERE batch = :batch GROUP BY 1")
    @RegisterConstructorMapper(StatusGroup.class)
    List<StatusGroup> byStatus(String batch, long now);

    /**
     * The batches whose first task is below an id, newest first. The recursion jumps from each batch's first entry in
     * the index to the next batch's, so it reads one entry for a batch of any size.
     */
    @SqlQuery("WITH RECURSIVE firsts (batch, id) AS (SELECT batch, id FROM tasks"
            + " WHERE id = (SELECT id FROM tasks WHERE batch IS NOT NULL ORDER BY batch, id LIMIT 1)"
            + " UNION ALL SELECT following.batch, following.id FROM firsts JOIN tasks following"
            + " ON following.id = (SELECT id FROM tasks WHERE batch > firsts.batch ORDER BY batch, id LIMIT 1))"
            + " SELECT batch, id FROM firsts WHERE id < :below ORDER BY id DESC LIMIT :most")
    @RegisterConstructorMapper(BatchName.class)
    List<BatchName> startedBelow(long below, int most);

    /**
     * Empty unless a task runs, is ready or waits only for time. It looks from the newest task back, because tasks
     * mostly end in the order of their ids.
     */
    @SqlQuery("SELECT id FROM tasks WHERE batch = :batch AND <moving> ORDER BY id DESC LIMIT 1")
    List<Long> lastMoving(String batch, @Define String moving);

    @SqlQuery(
            "SELECT id FROM tasks WHERE id IN (<ids>) AND batch IS NOT NULL AND status || '' IN ('failed', 'skipped', 'cancelled')")
    List<Long> unsuccessfulMembers(@BindList("ids") List<Long> ids);

    /** Takes tasks out of their batches. The caller holds their locks. */
    @SqlUpdate("UPDATE tasks SET batch = NULL, version = version + 1, updated_at = :now WHERE id IN (<ids>)")
    void leave(@BindList("ids") List<Long> ids, long now);
}
