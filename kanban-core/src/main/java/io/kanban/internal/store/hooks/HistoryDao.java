package io.kanban.internal.store.hooks;

import io.kanban.TaskStatus;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.NameList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the event log what status tasks had in the past. An event's data is searched with LIKE, which both
 * databases have. No text that a user wrote can match these patterns, because its quotes are stored escaped.
 */
public interface HistoryDao {
    int PAGE_EVENTS = 500;

    String HAS_STATUS = "data LIKE '%\"status\":\"%'";

    String STATUS = "CASE WHEN data LIKE '%\"status\":\"ready\"%' THEN 'ready'"
            + " WHEN data LIKE '%\"status\":\"running\"%' THEN 'running'"
            + " WHEN data LIKE '%\"status\":\"done\"%' THEN 'done'"
            + " WHEN data LIKE '%\"status\":\"todo\"%' THEN 'todo'"
            + " WHEN data LIKE '%\"status\":\"failed\"%' THEN 'failed'"
            + " WHEN data LIKE '%\"status\":\"skipped\"%' THEN 'skipped'"
            + " WHEN data LIKE '%\"status\":\"cancelled\"%' THEN 'cancelled'"
            + " WHEN data LIKE '%\"status\":\"blocked\"%' THEN 'blocked'"
            + " WHEN data LIKE '%\"status\":\"review\"%' THEN 'review'"
            + " WHEN data LIKE '%\"status\":\"triage\"%' THEN 'triage' END";

    /** The events that gave the task {@code t} a status, as {@code s}. */
    String OF_TASK = " FROM events s WHERE s.task_id = t.id AND " + HAS_STATUS;

    /** The status of the task {@code t} just after an event; null if it did not exist yet. */
    String STATUS_THEN = "CASE WHEN EXISTS (SELECT 1" + OF_TASK + " AND s.id > :eventId) THEN (SELECT " + STATUS
            + OF_TASK + " AND s.id <= :eventId ORDER BY s.id DESC LIMIT 1) ELSE t.status END";

    /** PostgreSQL allows only one recursive SELECT, so this makes one follow both dependencies and subtasks. */
    String BOTH_WAYS = " CROSS JOIN (SELECT 0 AS subtask UNION ALL SELECT 1) way";

    /** Names as {@code above} the tasks of a batch and all that can hold them up, in whichever batch those are. */
    String ABOVE = "WITH RECURSIVE above (id) AS (SELECT id FROM tasks WHERE batch = :batch"
            + " UNION SELECT coalesce(e.parent_id, s.task_id) FROM above" + BOTH_WAYS
            + " LEFT JOIN edges e ON way.subtask = 0 AND e.child_id = above.id"
            + " LEFT JOIN subtasks s ON way.subtask = 1 AND s.spawner_id = above.id"
            + " WHERE coalesce(e.parent_id, s.task_id) IS NOT NULL) ";

    String BELOW = "WITH RECURSIVE below (id) AS (SELECT id FROM tasks WHERE ";

    /** Follows {@link #BELOW} and its condition: the batches of those tasks and of all that they can hold up. */
    String BATCHES_BELOW = " UNION SELECT coalesce(e.child_id, s.spawner_id) FROM below" + BOTH_WAYS
            + " LEFT JOIN edges e ON way.subtask = 0 AND e.parent_id = below.id"
            + " LEFT JOIN subtasks s ON way.subtask = 1 AND s.task_id = below.id"
            + " WHERE coalesce(e.child_id, s.spawner_id) IS NOT NULL)"
            + " SELECT DISTINCT batch FROM tasks WHERE id IN (SELECT id FROM below) AND batch || '' IS NOT NULL";

    String IS_ABOVE = " WHERE t.id IN (SELECT id FROM above)";

    String SUBTASKS = " FROM tasks t JOIN subtasks s ON s.spawner_id = t.id" + IS_ABOVE;

    /** The kind of the event that records a firing which a schedule left out. Hooks match it under the same name. */
    String SCHEDULE_SKIPPED = "schedule-skipped";

    /** One task holds up another for as long as that has this status. */
    record Link(long fromId, long toId, String status) {}

    @SqlQuery("SELECT e.id, e.kind, e.at, e.task_id, t.lane, t.labels, t.batch, t.key, " + STATUS + " AS status,"
            + " CASE WHEN " + HAS_STATUS + " THEN (SELECT " + STATUS + OF_TASK
            + " AND s.id < e.id ORDER BY s.id DESC LIMIT 1) END AS previous,"
            + " CASE WHEN " + HAS_STATUS + " THEN (SELECT count(*) FROM events c"
            + " WHERE c.task_id = e.task_id AND c.id >= e.id AND c.kind = 'created') ELSE 0 END AS initial"
            + " FROM (SELECT * FROM events WHERE id > :afterId AND id <= :horizon ORDER BY id LIMIT " + PAGE_EVENTS
            + ") e LEFT JOIN tasks t ON t.id = e.task_id ORDER BY e.id")
    @RegisterRowMapper(ChangeMapper.class)
    List<StatusChange> page(long afterId, long horizon);

    /**
     * Whether a task of the batch was ready or running, or had the other status, all the time between two events. The
     * search starts at the newest task, which is likely to end last.
     */
    @SqlQuery("SELECT count(*) > 0 FROM (SELECT t.id FROM tasks t WHERE t.batch = :batch AND " + STATUS_THEN
            + " IN ('ready', 'running', :otherStatus) AND (SELECT count(*)" + OF_TASK
            + " AND s.id > :eventId AND s.id <= :lastEventId) < 1 ORDER BY t.id DESC LIMIT 1) found")
    boolean anyUnchanged(String batch, String otherStatus, long eventId, long lastEventId);

    @SqlQuery(BELOW + "status IN ('triage', 'blocked', 'review') AND " + DeliveryDao.ASIDE + BATCHES_BELOW)
    Set<String> batchesBehindAPerson();

    @SqlQuery(BELOW + "id IN (<tasks>)" + BATCHES_BELOW)
    Set<String> batchesBehind(@BindList("tasks") List<Long> tasks);

    @SqlQuery("SELECT id, status FROM (SELECT t.id, " + STATUS_THEN + " AS status FROM tasks t"
            + " WHERE t.batch = :batch) past WHERE status IS NOT NULL")
    @KeyColumn("id")
    @ValueColumn("status")
    Map<Long, String> statusesAfter(String batch, long eventId);

    /** The tasks outside a batch that can hold it up. One that did not exist yet counts as todo. */
    @SqlQuery(ABOVE + "SELECT t.id, coalesce(" + STATUS_THEN + ", 'todo') AS status FROM tasks t" + IS_ABOVE
            + " AND coalesce(t.batch, '') <> :batch")
    @KeyColumn("id")
    @ValueColumn("status")
    Map<Long, String> outsideStatusesAfter(String batch, long eventId);

    /**
     * A parent holds up its child. A subtask holds up a spawner that waits for it without a timeout, or has done so; and
     * if it was not awaited, the children of a spawner that is done.
     */
    @SqlQuery(ABOVE + "SELECT e.parent_id AS from_id, t.id AS to_id, 'todo' AS status"
            + " FROM tasks t JOIN edges e ON e.child_id = t.id" + IS_ABOVE
            + " UNION ALL SELECT s.task_id, t.id, 'done'" + SUBTASKS + " AND s.awaited = 0"
            + " UNION ALL SELECT s.task_id, t.id, 'todo'" + SUBTASKS
            + " AND (((t.flow & " + FlowState.AWAITS_SUBTASKS + ") > 0 AND t.wake_at = " + FlowState.NEVER + ")"
            + " OR (s.awaited = 1 AND NOT EXISTS"
            + " (SELECT 1 FROM flow_waits w WHERE w.task_id = t.id AND w.timeout_at IS NOT NULL)))")
    @RegisterConstructorMapper(Link.class)
    List<Link> links(String batch);

    /**
     * Whether the write that made this event went on to add a task to the batch. Events do not name their transaction,
     * but those of one write are close together, and share their time and their actor.
     */
    @SqlQuery("SELECT EXISTS (SELECT 1 FROM events e JOIN events c ON c.id > e.id AND c.id <= e.id + 10000"
            + " JOIN tasks t ON t.id = c.task_id WHERE e.id = :eventId AND c.id > :eventId AND c.kind = 'created'"
            + " AND c.at = e.at AND c.actor = e.actor AND t.batch || '' = :batch)")
    boolean isFollowedByCreation(String batch, long eventId);

    /**
     * The last event, up to this one, that gave a status to a task of the batch or above it. It passes over the
     * cancellations and skips that were written at the given time.
     */
    @SqlQuery(ABOVE + "SELECT coalesce(max((SELECT s.id" + OF_TASK + " AND s.id <= :eventId AND (s.at <> :at OR "
            + STATUS + " NOT IN ('cancelled', 'skipped')) ORDER BY s.id DESC LIMIT 1)), 0) FROM tasks t" + IS_ABOVE)
    long lastChangeBeforeStops(String batch, long eventId, long at);

    /** An empty lane or label matches any. The label is a {@link NameList#needle}. */
    @SqlQuery("SELECT EXISTS (SELECT 1 FROM tasks WHERE batch = :batch AND (:lane = '' OR lane = :lane)"
            + " AND (:label = '' OR replace(labels, :label, '') <> labels))")
    boolean batchHas(String batch, String lane, String label);

    final class ChangeMapper implements RowMapper<StatusChange> {
        @Override
        public StatusChange map(ResultSet row, StatementContext context) throws SQLException {
            return new StatusChange(
                    row.getLong("id"),
                    row.getString("kind"),
                    row.getLong("at"),
                    row.getLong("task_id"),
                    status(row.getString("status")),
                    status(row.getString("previous")),
                    ColumnValues.flag(row, "initial"),
                    row.getString("lane"),
                    NameList.decode(row.getString("labels")),
                    row.getString("batch"),
                    row.getString("key"));
        }

        private static @Nullable TaskStatus status(@Nullable String stored) {
            return stored == null ? null : ColumnValues.status(stored);
        }
    }
}
