package io.kanban.internal.maintenance.recover;

import io.kanban.internal.maintenance.doctor.Invariants;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The statements of {@link SalvageRepair}. Those that return ids return the tasks that they found or changed. */
interface RepairDao {
    String UNFINISHED = "status NOT IN " + Invariants.FINAL;
    String WAITING = "status IN ('todo', 'ready')";
    String DUE = "MAX(IFNULL(not_before, 0), IFNULL(retry_at, 0))";

    @SqlQuery("SELECT DISTINCT <column> FROM <table> WHERE <column> > 0 AND <column> NOT IN (SELECT id FROM tasks)")
    List<Long> missingTasks(@Define String table, @Define String column);

    @SqlUpdate("DELETE FROM <table> WHERE <column> <= 0")
    void deleteImpossibleRows(@Define String table, @Define String column);

    @SqlQuery("SELECT data ->> 'status' FROM events WHERE task_id = :id"
            + " AND IIF(json_valid(data), data ->> 'status', NULL) IS NOT NULL ORDER BY id DESC LIMIT 1")
    Optional<String> lastRecordedStatus(long id);

    @SqlUpdate("""
            INSERT INTO tasks (id, status, version, attempts, run_count, free_returns, parent_count, open_parents,
                broken_parents, archived, created_at, updated_at, finished_at, lane, priority, has_command, review,
                title, last_error)
            VALUES (:id, :status, 1, 0, 0, 0, 0, 0, 0, 0, :now, :now, :finishedAt, 'lost', 0, 0, 0, '(lost)', :error)""")
    void insertStandIn(long id, String status, long now, @Nullable Long finishedAt, String error);

    @SqlBatch("UPDATE tasks SET has_command = command IS NOT NULL WHERE id = :id")
    void recomputeHasCommand(Collection<Long> id);

    @SqlBatch("UPDATE lanes SET paused = 1 WHERE name = :name")
    void pauseLanes(Collection<String> name);

    @SqlQuery("SELECT id FROM tasks WHERE " + UNFINISHED + " AND id IN (<ids>)")
    List<Long> unfinishedAmong(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT id FROM tasks WHERE " + WAITING + " AND id IN (<ids>)")
    List<Long> waitingAmong(@BindList("ids") List<Long> ids);

    @SqlBatch("DELETE FROM edges WHERE parent_id > child_id AND child_id = :child")
    void deleteDependenciesOnNewerTasks(Collection<Long> child);

    @SqlQuery("SELECT id FROM tasks WHERE parent_count > (SELECT COUNT(*) FROM edges WHERE child_id = tasks.id)")
    List<Long> tasksMissingADependency();

    @SqlQuery("UPDATE tasks SET parent_count = c.parents, open_parents = c.unfinished, broken_parents = c.broken"
            + " FROM (SELECT t.id, IFNULL(parents, 0) AS parents, IFNULL(unfinished, 0) AS unfinished,"
            + " IFNULL(broken, 0) AS broken FROM tasks t LEFT JOIN (<parentCounts>) USING (id)) c"
            + " WHERE c.id = tasks.id"
            + " AND (parent_count, open_parents, broken_parents) <> (c.parents, c.unfinished, c.broken) RETURNING id")
    List<Long> recountParents(@Define String parentCounts);

    @SqlQuery("SELECT id FROM tasks WHERE status = 'running'"
            + " AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND outcome IS NULL)")
    List<Long> runningWithoutARun();

    @SqlQuery("UPDATE runs SET outcome = 'interrupted', ended_at = :now, holding = 0 WHERE outcome IS NULL"
            + " AND (SELECT status FROM tasks WHERE id = task_id) <> 'running' RETURNING task_id")
    List<Long> endRunsOfTasksThatAreNotRunning(long now);

    @SqlUpdate("UPDATE runs SET holding = 0 WHERE holding = 1 AND outcome IS NOT NULL AND dispatched = 0")
    void releaseEndedRuns();

    @SqlUpdate("UPDATE tasks SET run_count = (SELECT MAX(number) FROM runs WHERE task_id = tasks.id)"
            + " WHERE run_count < (SELECT MAX(number) FROM runs WHERE task_id = tasks.id)")
    void recountRuns();

    @SqlQuery("UPDATE tasks SET status = 'skipped', finished_at = :now WHERE " + WAITING
            + " AND broken_parents > 0 RETURNING id")
    List<Long> skipAfterBrokenParents(long now);

    @SqlQuery("UPDATE tasks SET status = 'todo' WHERE status = 'ready' AND open_parents > 0 RETURNING id")
    List<Long> waitForOpenParents();

    @SqlQuery("UPDATE tasks SET ready_at = NULL WHERE ready_at IS NOT NULL AND (NOT " + WAITING
            + " OR open_parents > 0) RETURNING id")
    List<Long> clearReadyTimes();

    @SqlQuery("UPDATE tasks SET ready_at = MAX(" + DUE + ", updated_at) WHERE " + WAITING + " AND open_parents = 0"
            + " AND (ready_at IS NULL OR (status = 'todo' AND ready_at < " + DUE + ")) RETURNING id")
    List<Long> setReadyTimes();

    @SqlQuery("UPDATE tasks SET archived = 0 WHERE archived <> 0 AND " + UNFINISHED + " RETURNING id")
    List<Long> unarchiveUnfinished();

    @SqlBatch("UPDATE tasks SET status = 'blocked', ready_at = NULL, retry_at = NULL, version = version + 1,"
            + " updated_at = :now, last_error = :error WHERE id = :id")
    void block(List<Long> id, long now, String error);

    @SqlBatch("INSERT INTO events (task_id, kind, actor, at, data) VALUES (:id, 'blocked', :actor, :now, :data)")
    void recordBlocked(List<Long> id, String actor, long now, @Nullable String data);
}
