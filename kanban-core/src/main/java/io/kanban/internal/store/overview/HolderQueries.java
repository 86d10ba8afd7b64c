package io.kanban.internal.store.overview;

import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.flow.FlowSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * Walks from tasks that wait to those that hold them up, and back. A walk follows dependencies and subtasks. PostgreSQL
 * allows only one recursive SELECT, so that takes both ways, joined with the two rows of {@code way}.
 */
public final class HolderQueries {
    /** A walk stops after this many tasks, so that it takes no longer on a huge graph. */
    private static final int MOST_WALKED = 10_000;

    /** A task with more parents or subtasks than this is <i>wide</i>. A walk goes on from only a few of them. */
    private static final int MOST_FOLLOWED = 500;

    private static final int SAMPLED = 8;
    private static final int MOST_WIDE = 20;

    private static final String WAYS = " CROSS JOIN (SELECT 0 AS subtask UNION ALL SELECT 1) way";

    /** These repeat the conditions of the indexes that list them. */
    private static final String ASIDE = "SELECT id FROM tasks"
            + " WHERE status <> 'ready' AND status <> 'running' AND status <> 'done' AND status IN ";

    private static final String RUNNING = "SELECT task_id FROM runs WHERE holding = 1";

    /** {@code broken} says that the walk is looking for the cause of a skip, and not for something unfinished. */
    private record Reached(long id, boolean broken, boolean wide) {}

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
        // No task has the id 0. It keeps the lists from being empty, which SQL does not allow.
        List<Long> open = new ArrayList<>(List.of(0L));
        List<Long> broken = new ArrayList<>(List.of(0L));
        Set<Reached> sampled = new HashSet<>();
        while (true) {
            List<Reached> reached = walk(ids, open, broken, most + MOST_WIDE);
            int before = sampled.size();
            for (Reached task : reached) {
                if (task.wide() && sampled.size() < MOST_WIDE && sampled.add(task)) {
                    (task.broken() ? broken : open).addAll(sample(task));
                }
            }
            if (sampled.size() == before) {
                return reached.stream()
                        .filter(task -> !task.wide())
                        .map(Reached::id)
                        .distinct()
                        .limit(most)
                        .toList();
            }
        }
    }

    /** The wide tasks that wait, and then the holders. The walk also starts from the two lists of samples. */
    private List<Reached> walk(List<Long> ids, List<Long> open, List<Long> broken, int most) {
        String waits = "((t.status = 'skipped' AND t.broken_parents > 0) OR (t.status = 'todo' AND t.open_parents > 0)"
                + (hasFlows ? " OR " + awaitsSubtasks("t") : "") + ")";
        String holds = "t.status <> 'done' AND NOT " + waits;
        String fromChild = "c.status IN ('todo', 'skipped') AND (up.broken = 0 OR e.must_succeed = 1)";
        String step = hasFlows
                ? WAYS + " LEFT JOIN edges e ON e.child_id = CASE WHEN way.subtask = 0 AND NOT " + manyParents("c")
                        + " THEN up.id END LEFT JOIN subtasks s ON s.spawner_id = CASE WHEN way.subtask = 1 AND NOT "
                        + manySubtasks("c") + " THEN up.id END JOIN tasks t ON t.id = coalesce(e.parent_id, s.task_id)"
                        + " WHERE CASE way.subtask WHEN 0 THEN " + fromChild + " ELSE " + standsForSubtask("c") + " END"
                : " JOIN edges e ON e.child_id = up.id JOIN tasks t ON t.id = e.parent_id WHERE NOT " + manyParents("c")
                        + " AND " + fromChild;
        return handle.createQuery("WITH RECURSIVE up (id, broken) AS ("
                        + "SELECT t.id, CASE t.status WHEN 'skipped' THEN 1 ELSE 0 END FROM tasks t"
                        + " WHERE t.id IN (<ids>) AND " + waits
                        + " UNION SELECT id, 0 FROM tasks WHERE id IN (<open>)"
                        + " UNION SELECT id, 1 FROM tasks WHERE id IN (<broken>)"
                        + " UNION SELECT t.id, up.broken FROM up JOIN tasks c ON c.id = up.id" + step
                        + " AND CASE up.broken WHEN 1 THEN " + FlowSql.broken(hasFlows)
                        + " ELSE " + FlowSql.open(hasFlows) + " END)"
                        + " SELECT t.id, walked.broken, CASE WHEN " + holds + " THEN 0 ELSE 1 END AS wide"
                        + " FROM (SELECT id, broken FROM up LIMIT " + MOST_WALKED + ") walked"
                        + " JOIN tasks t ON t.id = walked.id WHERE (" + holds + ") OR " + manyParents("t")
                        + (hasFlows ? " OR " + manySubtasks("t") : "")
                        + " ORDER BY wide DESC, CASE WHEN t.status IN ('failed', 'blocked', 'review', 'triage') THEN 0"
                        + " WHEN t.status = 'running' THEN 1 WHEN t.status IN ('ready', 'todo') THEN 2 ELSE 3 END,"
                        + " t.id DESC LIMIT " + most)
                .bindList("ids", ids)
                .bindList("open", open)
                .bindList("broken", broken)
                .map((row, context) -> new Reached(row.getLong(1), row.getInt(2) != 0, row.getInt(3) != 0))
                .list();
    }

    private List<Long> sample(Reached wide) {
        List<Long> found = sample(
                wide,
                "edges e ON e.child_id = c.id",
                "e.parent_id",
                wide.broken()
                        ? "c.broken_parents > 0 AND e.must_succeed = 1"
                        : "c.status = 'todo' AND c.open_parents > 0");
        if (hasFlows) {
            found.addAll(sample(wide, "subtasks s ON s.spawner_id = c.id", "s.task_id", standsForSubtask("c")));
        }
        return found;
    }

    /** Indexes give the relatives that have stopped or are running. Only if there are none does it look at the others. */
    private List<Long> sample(Reached wide, String join, String relative, String condition) {
        String select = "SELECT t.id FROM tasks c JOIN " + join + " JOIN tasks t ON t.id = " + relative
                + " WHERE c.id = :id AND " + condition + " AND "
                + (wide.broken() ? FlowSql.broken(hasFlows) : FlowSql.open(hasFlows));
        String end = " ORDER BY " + relative + " DESC LIMIT " + SAMPLED;
        List<String> listed = wide.broken()
                ? List.of(ASIDE + "('failed')", ASIDE + "('cancelled')")
                : List.of(ASIDE + "('blocked', 'review', 'triage')", RUNNING);
        List<Long> found = new ArrayList<>();
        listed.forEach(list -> found.addAll(ids(select + " AND " + relative + " IN (" + list + ")" + end, wide.id())));
        if (found.isEmpty()) {
            found.addAll(ids(select + end, wide.id()));
        }
        return found;
    }

    private List<Long> ids(String statement, long id) {
        return handle.createQuery(statement).bind("id", id).mapTo(long.class).list();
    }

    /** About how many tasks wait for this one, or were skipped because it has ended, counted up to {@code most}. */
    public long heldBy(long id, boolean ended, int most) {
        String child = ended ? "t.status = 'skipped' AND e.must_succeed = 1" : "t.status = 'todo'";
        // The recursion would read all of the task's children before it met its limit.
        String direct = "SELECT t.id FROM edges e JOIN tasks t ON t.id = e.child_id WHERE e.parent_id = :id AND "
                + child + " LIMIT 1 OFFSET " + (most - 1);
        if (!ids(direct, id).isEmpty()) {
            return most;
        }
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

    private static String manyParents(String task) {
        return "(" + task + ".parent_count > " + MOST_FOLLOWED + ")";
    }

    private static String manySubtasks(String task) {
        return "((" + task + ".flow & " + FlowState.USED + ") > 0 AND (SELECT task_id FROM subtasks WHERE spawner_id = "
                + task + ".id LIMIT 1 OFFSET " + MOST_FOLLOWED + ") IS NOT NULL)";
    }

    /** The condition that a spawner waits for its subtask {@code s}, or makes its own children wait for it. */
    private static String standsForSubtask(String spawner) {
        return "(" + awaitsSubtasks(spawner) + " OR (" + spawner + ".status = 'done' AND s.awaited = 0))";
    }

    private static String awaitsSubtasks(String task) {
        return "(" + task + ".status = 'todo' AND (" + task + ".flow & " + FlowState.AWAITS_SUBTASKS + ") > 0)";
    }
}
