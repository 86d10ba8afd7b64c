package io.kanban.internal.store.schedules;

import io.kanban.internal.cron.FiringName;
import io.kanban.internal.store.RunColumns;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/**
 * The record of which instants have fired, and questions about the tasks of firings. Those name a schedule by a range
 * of batches, from {@link FiringName}. A partial index is used only by a statement that repeats its condition.
 */
public interface FiringDao {
    String RANGE = "batch >= :from AND batch < :to";

    /** The condition of the index {@code tasks_of_firings}. */
    String UNFINISHED = "batch LIKE '%@%' AND finished_at IS NULL";

    /** The condition of the index {@code tasks_queued}. */
    String QUEUED = "not_before = " + FiringName.QUEUED + " AND finished_at IS NULL";

    String STARTED = "coalesce(not_before, 0) <> " + FiringName.QUEUED;

    /** A task that waits for its parents does not count if its batch waits for a person. */
    String MOVING = "SELECT batch FROM tasks t WHERE " + UNFINISHED + " AND " + RANGE + " AND " + STARTED
            + " AND (status || '' IN ('ready', 'running') OR (status || '' = 'todo' AND (ready_at IS NOT NULL"
            + " OR NOT EXISTS (SELECT 1 FROM tasks WHERE " + UNFINISHED + " AND batch = t.batch"
            + " AND status IN ('triage', 'blocked', 'review')))))";

    String BATCH_OF_RUN = "(SELECT batch FROM tasks WHERE id = runs.task_id)";

    @SqlBatch("INSERT INTO firings (schedule, scheduled_at) VALUES (:schedule, :at)")
    void record(String schedule, List<Long> at);

    @SqlQuery("SELECT scheduled_at FROM firings WHERE schedule = :schedule AND scheduled_at IN (<instants>)")
    List<Long> recordedAmong(String schedule, @BindList("instants") List<Long> instants);

    @SqlQuery("SELECT DISTINCT batch FROM tasks WHERE batch IN (<batches>)")
    List<String> batchesAmong(@BindList("batches") List<String> batches);

    @SqlQuery("SELECT scheduled_at FROM firings WHERE schedule = :schedule ORDER BY scheduled_at DESC LIMIT 1")
    Optional<Long> latest(String schedule);

    @SqlQuery("SELECT scheduled_at FROM firings WHERE schedule = :schedule ORDER BY scheduled_at DESC LIMIT :most")
    List<Long> newest(String schedule, int most);

    @SqlUpdate("DELETE FROM firings WHERE schedule = :schedule AND scheduled_at <= (SELECT scheduled_at FROM firings"
            + " WHERE schedule = :schedule ORDER BY scheduled_at DESC LIMIT 1 OFFSET :kept)")
    void forgetAllBut(String schedule, int kept);

    @SqlUpdate("DELETE FROM firings WHERE schedule = :schedule")
    void forgetAll(String schedule);

    /**
     * A batch that has started and can go on by itself, or whose processes have not ended. It is one statement, so that
     * it sees one snapshot on PostgreSQL too.
     */
    @SqlQuery("SELECT batch FROM (" + MOVING + " ORDER BY batch LIMIT 1) moving UNION ALL SELECT " + BATCH_OF_RUN
            + " FROM runs WHERE " + RunColumns.HOLDING + " AND " + BATCH_OF_RUN + " >= :from AND " + BATCH_OF_RUN
            + " < :to LIMIT 1")
    Optional<String> active(String from, String to);

    /** How many batches are queued or under way, up to a limit. */
    @SqlQuery("SELECT count(*) FROM (SELECT DISTINCT batch FROM tasks WHERE " + UNFINISHED + " AND " + RANGE
            + " AND status || '' IN ('todo', 'ready', 'running') ORDER BY batch LIMIT :most) pending")
    int pending(String from, String to, int most);

    @SqlQuery("SELECT batch FROM tasks WHERE " + QUEUED + " AND batch > :after ORDER BY batch LIMIT 1")
    Optional<String> firstQueuedAfter(String after);

    /** The tasks of queued firings, oldest firing first. */
    @SqlQuery("SELECT id FROM tasks WHERE " + QUEUED + " AND " + RANGE + " ORDER BY batch LIMIT :most")
    List<Long> queued(String from, String to, int most);

    @SqlQuery("SELECT count(*) FROM tasks WHERE " + QUEUED + " AND " + RANGE)
    long countQueued(String from, String to);

    /** The oldest of the newest {@code skipped + 1} batches that have started. */
    @SqlQuery("SELECT DISTINCT batch FROM tasks WHERE " + RANGE + " AND " + STARTED
            + " ORDER BY batch DESC LIMIT 1 OFFSET :skipped")
    Optional<String> startedFromNewest(String from, String to, int skipped);

    @SqlQuery("SELECT batch FROM tasks WHERE batch > :after AND batch < :to GROUP BY batch"
            + " HAVING min(status) = 'done' AND max(status) = 'done' ORDER BY batch LIMIT :most")
    List<String> succeeded(String after, String to, int most);
}
