package io.kanban.internal.maintenance.recover;

import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.FlowSql;
import java.util.List;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The statements with which {@link SalvageRepair} makes subtasks and waits sound. */
interface FlowRepairDao {
    String AWAKE = "flow = flow & ~" + (FlowState.SUSPENDED | FlowState.AWAITS_SUBTASKS) + ", wake_at = NULL";

    /** The round is not known, so it takes one that no earlier round can have had. */
    @SqlQuery("INSERT INTO flows (task_id, round, " + FlowDao.COUNTS + ", changed_at)"
            + " SELECT id, run_count + 1, 0, 0, 0, 0, 0 FROM tasks WHERE id NOT IN (SELECT task_id FROM flows)"
            + " AND ((flow & " + FlowState.USED + ") > 0 OR id IN (SELECT spawner_id FROM subtasks)) RETURNING task_id")
    List<Long> replaceLostFlows();

    @SqlUpdate("UPDATE tasks SET spawner_id = s.spawner_id, flow = flow | " + FlowState.SUBTASK + " FROM subtasks s"
            + " WHERE s.task_id = tasks.id AND (tasks.spawner_id IS NOT s.spawner_id OR (flow & " + FlowState.SUBTASK
            + ") = 0)")
    void markSubtasks();

    /** The spawners that have lost a subtask: its row in {@code subtasks} is gone, though they are in their first round. */
    @SqlQuery("SELECT DISTINCT t.spawner_id FROM tasks t JOIN flows f ON f.task_id = t.spawner_id"
            + " WHERE f.round = 1 AND t.id NOT IN (SELECT task_id FROM subtasks)"
            + " UNION SELECT t.id" + FlowSql.RECOUNTED + " WHERE " + FlowSql.COUNTS_DIFFER)
    List<Long> spawnersMissingASubtask();

    /** The tasks that have an event for a step of their first round, but not the step. */
    @SqlQuery(
            "SELECT DISTINCT e.task_id FROM events e JOIN flows f ON f.task_id = e.task_id WHERE e.kind = 'step' AND f.round = 1"
                    + " AND NOT EXISTS (SELECT 1 FROM flow_steps p WHERE p.task_id = e.task_id AND p.finished_at IS NOT NULL"
                    + " AND p.name = IIF(json_valid(e.data), e.data ->> 'name', NULL))")
    List<Long> tasksMissingAStep();

    @SqlQuery("SELECT child_id FROM edges WHERE parent_id IN (<ids>)")
    List<Long> children(@BindList("ids") List<Long> ids);

    @SqlUpdate("UPDATE flows SET (" + FlowDao.COUNTS + ") = (SELECT " + FlowSql.COUNTS + FlowSql.SUBTASKS
            + " WHERE s.spawner_id = flows.task_id)")
    void recountSubtasks();

    /** Returns the tasks that it changed. Their own spawners' counts may then be wrong in turn. */
    @SqlQuery("UPDATE tasks SET flow = (flow & ~" + FlowSql.DERIVED_BITS + ") | " + FlowSql.DERIVED_VALUES
            + " FROM flows f" + " WHERE f.task_id = tasks.id AND (flow & " + FlowSql.DERIVED_BITS + ") <> "
            + FlowSql.DERIVED_VALUES + " RETURNING id")
    List<Long> deriveFlags();

    /** It clears their times to be ready, which are then worked out again. */
    @SqlQuery(
            "UPDATE tasks AS t SET " + AWAKE + ", ready_at = NULL WHERE (wake_at IS NOT NULL AND status <> 'todo') OR "
                    + FlowSql.MISSED_WAKE_UP + " RETURNING id")
    List<Long> wakeThoseWithNothingToWaitFor();
}
