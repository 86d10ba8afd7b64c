package io.kanban.internal.maintenance.gc;

import io.kanban.internal.maintenance.support.Dependency;
import io.kanban.internal.store.flow.FlowSql;
import java.util.List;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** What keeps subtasks and their spawners from being removed. In each pair, the task that is kept is the parent. */
@RegisterRowMapper(Dependency.Mapper.class)
interface SubtaskLinkDao {
    /** A subtask stays for as long as its spawner does, which may run again, or stand for it to its dependants. */
    @SqlQuery("SELECT task_id AS parent_id, spawner_id AS child_id FROM subtasks WHERE task_id IN (<ids>)")
    List<Dependency> spawners(@BindList("ids") List<Long> ids);

    /** For each of these spawners, the first subtask that is recent, or has work unfinished at any depth. */
    @SqlQuery("SELECT s.spawner_id AS parent_id, MIN(t.id) AS child_id" + FlowSql.SUBTASKS
            + " WHERE s.spawner_id IN (<ids>) AND (NOT " + RemovalDao.OLD + " OR " + FlowSql.OPEN
            + ") GROUP BY s.spawner_id")
    List<Dependency> recentSubtasks(long cutoff, @BindList("ids") List<Long> ids);

    @SqlQuery("SELECT task_id FROM subtasks WHERE spawner_id IN (<ids>)")
    List<Long> subtasks(@BindList("ids") List<Long> ids);
}
