package io.kanban.internal.store.hooks;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Finds a hook's deliveries among the tasks, by the prefix of their keys. */
public interface DeliveryDao {
    String OF_HOOK = "substr(key, 1, length(:prefix)) = :prefix";

    /** Repeats the condition of the index {@code tasks_aside}, without which SQLite will not use it. */
    String ASIDE = "status <> 'ready' AND status <> 'running' AND status <> 'done'";

    String RUNNING = "id IN (SELECT task_id FROM runs WHERE holding = 1 AND outcome IS NULL)";

    /** A run that was cut short by a kill or a stop has told nothing about the receiver, so it does not count. */
    String UNTRIED = " AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.task_id = tasks.id AND r.ended_at >= :since"
            + " AND r.outcome NOT IN ('crashed', 'expired', 'interrupted'))";

    @SqlQuery("SELECT EXISTS (SELECT 1 FROM lanes WHERE name = :lane AND paused = 1)")
    boolean isPaused(String lane);

    @SqlQuery("SELECT EXISTS (SELECT 1 FROM lanes WHERE name = :lane AND command IS NOT NULL)")
    boolean hasCommand(String lane);

    record DeliveryError(long id, String status, String lastError) {}

    @SqlQuery("SELECT id FROM tasks WHERE id < :before AND " + OF_HOOK + " ORDER BY id DESC LIMIT 100")
    List<Long> newestBefore(String prefix, long before);

    /** Three counts, each of which an index serves. */
    @SqlQuery("SELECT (SELECT count(*) FROM tasks WHERE status = 'ready' AND lane = :lane AND " + OF_HOOK + ")"
            + " + (SELECT count(*) FROM tasks WHERE " + RUNNING + " AND " + OF_HOOK + ")"
            + " + (SELECT count(*) FROM tasks WHERE status IN ('todo', 'blocked', 'triage', 'review') AND " + ASIDE
            + " AND " + OF_HOOK + ")")
    long countUnfinished(String prefix, String lane);

    @SqlQuery("SELECT count(*) FROM tasks WHERE status = 'failed' AND " + ASIDE + " AND archived = 0 AND " + OF_HOOK)
    long countFailed(String prefix);

    /** The delivery whose attempt went wrong most recently, of those that have not succeeded since. */
    @SqlQuery("SELECT id, status, last_error FROM (SELECT id, status, last_error, updated_at FROM tasks"
            + " WHERE status IN ('todo', 'blocked', 'failed') AND " + ASIDE + " AND archived = 0 AND " + OF_HOOK
            + " UNION ALL SELECT id, status, last_error, updated_at FROM tasks"
            + " WHERE status = 'ready' AND lane = :lane AND " + OF_HOOK
            + " UNION ALL SELECT id, status, last_error, updated_at FROM tasks WHERE " + RUNNING + " AND " + OF_HOOK
            + ") unfinished WHERE last_error IS NOT NULL ORDER BY updated_at DESC, id DESC LIMIT 1")
    @RegisterConstructorMapper(DeliveryError.class)
    Optional<DeliveryError> latestError(String prefix, String lane);

    @SqlQuery("SELECT id FROM tasks WHERE status IN ('todo', 'failed') AND " + ASIDE + " AND archived = 0 AND "
            + OF_HOOK + " AND id > :after ORDER BY id LIMIT 200")
    List<Long> failedOrWaiting(String prefix, long after);

    @SqlQuery("SELECT id FROM tasks WHERE status = 'ready' AND lane = :lane"
            + " UNION ALL SELECT id FROM tasks WHERE " + RUNNING + " AND lane = :lane"
            + " UNION ALL SELECT id FROM tasks WHERE status IN ('todo', 'blocked', 'triage', 'review') AND " + ASIDE
            + " AND lane = :lane LIMIT 200")
    List<Long> someUnfinishedIn(String lane);

    /** The attempts that have timed out since a time, at deliveries that wait for another. */
    @SqlQuery("SELECT count(*) FROM runs WHERE outcome = 'timed_out' AND ended_at >= :since AND task_id IN"
            + " (SELECT id FROM tasks WHERE status = 'ready' AND lane = :lane"
            + " UNION ALL SELECT id FROM tasks WHERE status = 'todo' AND " + ASIDE + " AND lane = :lane)")
    long countTimedOut(String lane, long since);

    @SqlQuery("SELECT EXISTS (SELECT 1 FROM tasks WHERE status = 'ready' AND lane = :lane AND has_command = 0"
            + UNTRIED + ")"
            + " OR EXISTS (SELECT 1 FROM tasks WHERE status = 'todo' AND ready_at <= :now AND lane = :lane"
            + UNTRIED + ")"
            + " OR EXISTS (SELECT 1 FROM tasks WHERE id IN (SELECT task_id FROM runs WHERE holding = 1"
            + " AND outcome IS NULL AND lane = :lane AND host_id = :hostId)" + UNTRIED + ")")
    boolean anyUntried(String lane, long since, long now, String hostId);
}
