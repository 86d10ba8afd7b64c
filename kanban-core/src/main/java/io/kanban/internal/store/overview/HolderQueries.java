package io.kanban.internal.store.overview;

import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.flow.FlowSql;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Walks from tasks that wait to those that hold them up, and back. A walk follows dependencies and subtasks. PostgreSQL
 * allows only one recursive SELECT, so that takes both ways, joined with the two rows of {@code way}.
 */
public final class HolderQueries {
    /** A walk stops after this many tasks, so that it takes no longer on a huge graph. */
    private static final int MOST_WALKED = 10_000;

    private static final String WAYS = " CROSS JOIN (SELECT 0 AS subtask UNION ALL SELECT 1) way";

    private final Handle handle;
    private final boolean hasFlows;

    public HolderQueries(Transaction transaction) {
        handle = transaction.handle();
        hasFlows = transaction.format() >= 2;
    }

    /** What holds up any of a few hundred tasks. Those that need a person come first, and of those the newest. */
    public List<Long> holdersOf(List<Long> ids, int most) {
        if (ids.isEmpty()) {
            return List.of();
        }
        String waits = "((t.status = 'skipped' AND t.broken_parents > 0) OR (t.status = 'todo' AND t.open_parents > 0)"
                + (hasFlows ? " OR " + awaitsSubtasks("t") : "") + ")";
        String fromChild = "c.status IN ('todo', 'skipped') AND (up.broken = 0 OR e.must_succeed = 1)";
        String step = hasFlows
                ? WAYS + " LEFT JOIN edges e ON e.child_id = CASE way.subtask WHEN 0 THEN up.id END"
                        + " LEFT JOIN subtasks s ON s.spawner_id = CASE way.subtask WHEN 1 THEN up.id END"
                        + " JOIN tasks t ON t.id = coalesce(e.parent_id, s.task_id)"
                        + " WHERE CASE way.subtask WHEN 0 THEN " + fromChild + " ELSE " + standsForSubtask("c") + " END"
                : " JOIN edges e ON e.child_id = up.id JOIN tasks t ON t.id = e.parent_id WHERE " + fromChild;
        return handle.createQuery("WITH RECURSIVE up (id, broken) AS ("
                        + "SELECT t.id, CASE t.status WHEN 'skipped' THEN 1 ELSE 0 END FROM tasks t"
                        + " WHERE t.id IN (<ids>) AND " + waits
                        + " UNION SELECT t.id, up.broken FROM up JOIN tasks c ON c.id = up.id" + step
                        + " AND CASE up.broken WHEN 1 THEN " + FlowSql.broken(hasFlows)
                        + " ELSE " + FlowSql.open(hasFlows) + " END)"
                        + " SELECT t.id FROM (SELECT id FROM up LIMIT " + MOST_WALKED + ") walked"
                        + " JOIN tasks t ON t.id = walked.id WHERE t.status <> 'done' AND NOT " + waits
                        + " ORDER BY CASE WHEN t.status IN ('failed', 'blocked', 'review', 'triage') THEN 0"
                        + " WHEN t.status = 'running' THEN 1 WHEN t.status IN ('ready', 'todo') THEN 2 ELSE 3 END,"
                        + " t.id DESC LIMIT " + most)
                .bindList("ids", ids)
                .mapTo(long.class)
                .list();
    }

    /** About how many tasks wait for this one, or were skipped because it has ended, counted up to {@code most}. */
    public long heldBy(long id, boolean ended, int most) {
        String child = ended ? "t.status = 'skipped' AND e.must_succeed = 1" : "t.status = 'todo'";
        String spawner = ended ? "t.status = 'done' AND s.awaited = 0" : standsForSubtask("t");
        String step = hasFlows
                ? WAYS + " LEFT JOIN edges e ON e.parent_id = CASE way.subtask WHEN 0 THEN down.id END"
                        + " LEFT JOIN subtasks s ON s.task_id = CASE way.subtask WHEN 1 THEN down.id END"
                        + " JOIN tasks t ON t.id = coalesce(e.child_id, s.spawner_id)"
                        + " WHERE CASE way.subtask WHEN 0 THEN " + child + " ELSE " + spawner + " END"
                : " JOIN edges e ON e.parent_id = down.id JOIN tasks t ON t.id = e.child_id WHERE " + child;
        return handle.createQuery("WITH RECURSIVE down (id, counted) AS (SELECT id, 0 FROM tasks WHERE id = :id"
                        + " UNION SELECT t.id, CASE t.status WHEN 'done' THEN 0 ELSE 1 END FROM down" + step + ")"
                        + " SELECT count(*) FROM (SELECT id FROM down WHERE counted = 1 LIMIT " + most + ") held")
                .bind("id", id)
                .mapTo(long.class)
                .one();
    }

    /** A batch's failed tasks, in the order in which they ended. */
    public List<Long> firstFailures(String batch, int most) {
        return handle.createQuery("SELECT id FROM tasks WHERE batch = :batch AND status || '' = 'failed'"
                        + " ORDER BY finished_at, id DESC LIMIT " + most)
                .bind("batch", batch)
                .mapTo(long.class)
                .list();
    }

    /** The condition that a spawner waits for its subtask {@code s}, or makes its own children wait for it. */
    private static String standsForSubtask(String spawner) {
        return "(" + awaitsSubtasks(spawner) + " OR (" + spawner + ".status = 'done' AND s.awaited = 0))";
    }

    private static String awaitsSubtasks(String task) {
        return "(" + task + ".status = 'todo' AND (" + task + ".flow & " + FlowState.AWAITS_SUBTASKS + ") > 0)";
    }
}
