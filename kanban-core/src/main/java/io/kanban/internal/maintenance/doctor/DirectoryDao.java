package io.kanban.internal.maintenance.doctor;

import java.util.Map;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The directories that tasks and lanes would run in. */
interface DirectoryDao {
    String OF_TASKS = "SELECT COALESCE(t.cwd, l.cwd, t.created_from, '/') AS directory, MIN(t.id) AS task_id"
            + " FROM tasks t LEFT JOIN lanes l ON l.name = t.lane WHERE t.status NOT IN " + Invariants.FINAL
            + " AND (t.has_command = 1 OR l.command IS NOT NULL)";

    /** Each directory with the first task that would start there. */
    @SqlQuery(OF_TASKS + " GROUP BY 1")
    @KeyColumn("directory")
    @ValueColumn("task_id")
    Map<String, Long> ofUnfinishedTasks();

    /** The same, for tasks that wait for no parent and have no scratch workspace. */
    @SqlQuery(OF_TASKS + " AND t.open_parents = 0 AND COALESCE(t.workspace, '') <> 'scratch' GROUP BY 1 ORDER BY 2")
    @KeyColumn("directory")
    @ValueColumn("task_id")
    Map<String, Long> ofNextTasks();

    @SqlQuery("SELECT name, cwd FROM lanes WHERE cwd IS NOT NULL ORDER BY name")
    @KeyColumn("name")
    @ValueColumn("cwd")
    Map<String, String> byLane();
}
