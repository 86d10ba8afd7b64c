package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.flow.FlowSql;
import java.util.List;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The query behind the rule of {@link Invariants} for subtasks and waits. */
interface FlowInvariantDao {
    @SqlQuery(InvariantDao.TASK_FAULTS + "SELECT t.id, CASE"
            + " WHEN " + FlowSql.COUNTS_DIFFER + " THEN 'has counts of subtasks that its subtasks do not bear out'"
            + " WHEN (t.flow & " + FlowSql.DERIVED_BITS + ") <> " + FlowSql.DERIVED_VALUES
            + " THEN 'has flags that its counts of subtasks do not bear out'"
            + " WHEN t.wake_at IS NOT NULL AND t.status <> 'todo' THEN 'is suspended, but is ' || t.status"
            + " WHEN " + FlowSql.MISSED_WAKE_UP + " THEN 'is suspended, but has nothing left to wait for'"
            + " END AS fault" + FlowSql.RECOUNTED
            + " UNION ALL SELECT id, 'has subtasks, steps or waits, and no row in flows' FROM tasks t WHERE (flow & "
            + FlowState.USED + ") > 0"
            + " AND NOT EXISTS (SELECT 1 FROM flows f WHERE f.task_id = t.id)"
            + " UNION ALL SELECT t.id, 'is a subtask of another task than its own row says'" + FlowSql.SUBTASKS
            + " WHERE coalesce(t.spawner_id, 0) <> s.spawner_id OR (t.flow & " + FlowState.SUBTASK + ") = 0"
            + InvariantDao.EXAMPLES)
    List<String> faults();
}
