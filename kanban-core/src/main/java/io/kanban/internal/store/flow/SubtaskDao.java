package io.kanban.internal.store.flow;

import io.kanban.internal.model.FlowState;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** Which tasks are the subtasks of which. Whoever changes a row holds the lock of its spawner. */
@RegisterRowMapper(FlowDao.CountsMapper.class)
public interface SubtaskDao {
    String OF_SPAWNER = FlowSql.SUBTASKS + " WHERE s.spawner_id = :spawner";

    /** The {@code run} of a subtask that was unfinished when its spawner began a new round. */
    int EARLIER_ROUND = 0;

    @SqlBatch("INSERT INTO subtasks (task_id, spawner_id, awaited, cancelled_with_spawner, run, fingerprint)"
            + " VALUES (:task, :spawner, 0, 0, :run, :fingerprint)")
    void insert(List<Long> task, List<String> fingerprint, long spawner, int run);

    @SqlQuery("SELECT fingerprint, task_id FROM subtasks WHERE fingerprint IN (<fingerprints>)")
    @KeyColumn("fingerprint")
    @ValueColumn("task_id")
    Map<String, Long> byFingerprints(@BindList("fingerprints") Collection<String> fingerprints);

    /** Records that this run has spawned the subtask again, and returns the run that did so last. */
    default Optional<Integer> spawnAgain(String fingerprint, int run) {
        Optional<Integer> last = lastRun(fingerprint);
        last.filter(earlier -> earlier != run && earlier != EARLIER_ROUND)
                .ifPresent(earlier -> setRun(fingerprint, run));
        return last;
    }

    @SqlQuery("SELECT run FROM subtasks WHERE fingerprint = :fingerprint")
    Optional<Integer> lastRun(String fingerprint);

    @SqlUpdate("UPDATE subtasks SET run = :run WHERE fingerprint = :fingerprint")
    void setRun(String fingerprint, int run);

    /** 1 if its spawner has awaited it, else 0. Empty if its spawner has forgotten it. */
    @SqlQuery("SELECT awaited FROM subtasks WHERE task_id = :task")
    Optional<Integer> awaited(long task);

    @SqlUpdate("UPDATE subtasks SET awaited = 1 WHERE spawner_id = :spawner AND awaited = 0")
    void markAwaited(long spawner);

    @SqlQuery("SELECT task_id, spawner_id FROM subtasks WHERE task_id IN (<tasks>)")
    @KeyColumn("task_id")
    @ValueColumn("spawner_id")
    Map<Long, Long> spawnersOf(@BindList("tasks") Collection<Long> tasks);

    @SqlQuery("SELECT task_id FROM subtasks WHERE spawner_id = :spawner ORDER BY task_id")
    List<Long> all(long spawner);

    @SqlQuery("SELECT task_id FROM subtasks WHERE spawner_id = :spawner AND awaited = 0 ORDER BY task_id")
    List<Long> unawaited(long spawner);

    /** The subtasks that are unfinished, or may have subtasks of their own. */
    @SqlQuery("SELECT s.task_id" + OF_SPAWNER + " AND (" + FlowSql.UNFINISHED + " OR (t.flow & " + FlowState.USED
            + ") > 0) ORDER BY s.task_id")
    List<Long> unfinishedOrSpawners(long spawner);

    @SqlQuery("SELECT s.task_id" + OF_SPAWNER + " AND " + FlowSql.OPEN + " ORDER BY s.task_id LIMIT :most")
    List<Long> open(long spawner, int most);

    @SqlQuery("SELECT s.task_id" + OF_SPAWNER + " AND s.awaited = 0 AND " + FlowSql.OPEN
            + " ORDER BY s.task_id LIMIT :most")
    List<Long> openUnawaited(long spawner, int most);

    @SqlQuery("SELECT s.task_id" + OF_SPAWNER + " AND s.awaited = 0 AND " + FlowSql.BROKEN
            + " ORDER BY s.task_id LIMIT :most")
    List<Long> brokenUnawaited(long spawner, int most);

    @SqlQuery("SELECT s.task_id" + OF_SPAWNER
            + " AND t.status IN ('triage', 'blocked', 'review') ORDER BY s.task_id LIMIT :most")
    List<Long> needingAPerson(long spawner, int most);

    @SqlQuery(
            "SELECT CASE WHEN t.status = 'todo' AND t.ready_at <= :now THEN 'ready' ELSE t.status END AS seen, count(*) AS tasks"
                    + OF_SPAWNER + " GROUP BY 1")
    @KeyColumn("seen")
    @ValueColumn("tasks")
    Map<String, Long> countByStatus(long spawner, long now);

    @SqlQuery("SELECT " + FlowSql.COUNTS + OF_SPAWNER)
    FlowDao.Counts count(long spawner);

    @SqlBatch("UPDATE subtasks SET cancelled_with_spawner = 1 WHERE task_id = :task")
    void markCancelledWithSpawner(Collection<Long> task);

    @SqlBatch("UPDATE subtasks SET cancelled_with_spawner = 0 WHERE task_id = :task")
    void markRestored(Collection<Long> task);

    @SqlQuery(
            "SELECT task_id FROM subtasks WHERE spawner_id = :spawner AND cancelled_with_spawner = 1 ORDER BY task_id")
    List<Long> cancelledWithSpawner(long spawner);

    @SqlUpdate("DELETE FROM subtasks WHERE spawner_id = :spawner")
    void deleteAll(long spawner);

    @SqlUpdate(
            "DELETE FROM subtasks WHERE spawner_id = :spawner AND NOT EXISTS (SELECT 1 FROM tasks t WHERE t.id = subtasks.task_id AND "
                    + FlowSql.OPEN + ")")
    void deleteEnded(long spawner);

    @SqlUpdate("UPDATE subtasks SET run = " + EARLIER_ROUND + " WHERE spawner_id = :spawner")
    void markAsOfEarlierRound(long spawner);

    @SqlQuery("SELECT task_id FROM subtasks WHERE fingerprint IN (<fingerprints>) AND run = " + EARLIER_ROUND)
    List<Long> ofEarlierRounds(@BindList("fingerprints") Collection<String> fingerprints);

    @SqlQuery("SELECT " + FlowSql.COUNTS + FlowSql.SUBTASKS + " WHERE s.task_id IN (<tasks>)")
    FlowDao.Counts countAmong(@BindList("tasks") Collection<Long> tasks);

    @SqlUpdate("DELETE FROM subtasks WHERE task_id IN (<tasks>)")
    void delete(@BindList("tasks") Collection<Long> tasks);

    /** The tasks that the dialect's clause has locked. */
    @SqlQuery("SELECT id FROM tasks WHERE id IN (<tasks>) ORDER BY id <lock>")
    List<Long> lockTasks(@BindList("tasks") Collection<Long> tasks, @Define String lock);

    @SqlQuery("SELECT DISTINCT spawner_id FROM subtasks WHERE awaited = 0")
    List<Long> spawnersOfUnawaited();
}
