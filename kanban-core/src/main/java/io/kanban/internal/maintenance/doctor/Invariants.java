package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.store.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What must hold between the rows of a sound board. Each rule is judged on one snapshot, so writers raise no alarm. */
public final class Invariants {
    /** The final statuses, as SQL. */
    public static final String FINAL = "('done', 'failed', 'skipped', 'cancelled')";

    /** What the edges say of each child's parents. */
    public static final String PARENT_COUNTS = "SELECT e.child_id AS id, COUNT(*) AS parents,"
            + " SUM(CASE WHEN p.status IN " + FINAL + " THEN 0 ELSE 1 END) AS unfinished,"
            + " SUM(CASE WHEN e.must_succeed = 1 AND p.status IN ('failed', 'skipped', 'cancelled') THEN 1 ELSE 0 END)"
            + " AS broken FROM edges e JOIN tasks p ON p.id = e.parent_id GROUP BY e.child_id";

    private static final int EXAMPLES = 5;

    private static final String RUNS = """
            SELECT id, 'is running without an open run' FROM tasks t WHERE status = 'running'
                AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.task_id = t.id AND r.outcome IS NULL)
            UNION ALL
            SELECT t.id, CASE
                WHEN r.number > t.run_count THEN 'has a run numbered above its count of runs'
                WHEN r.outcome IS NULL THEN 'has an open run, but is ' || t.status
                ELSE 'is held by a run that has ended and has no processes' END
            FROM runs r JOIN tasks t ON t.id = r.task_id
            WHERE r.number > t.run_count OR (r.outcome IS NULL AND t.status <> 'running')
                OR (r.outcome IS NOT NULL AND r.holding = 1 AND r.dispatched = 0)""";

    private static final String PARENTS = "SELECT t.id, 'has counts of parents that its dependencies do not bear out'"
            + " FROM tasks t LEFT JOIN (" + PARENT_COUNTS + ") c ON c.id = t.id"
            + " WHERE t.parent_count <> COALESCE(c.parents, 0) OR t.open_parents <> COALESCE(c.unfinished, 0)"
            + " OR t.broken_parents <> COALESCE(c.broken, 0)";

    private static final String READINESS = """
            SELECT id, fault FROM (SELECT id, CASE
                WHEN status IN ('todo', 'ready') AND broken_parents > 0
                    THEN 'is ' || status || ', but needs a parent that did not succeed'
                WHEN status = 'ready' AND open_parents > 0 THEN 'is ready before its parents have ended'
                WHEN status = 'ready' AND ready_at IS NULL THEN 'is ready, with no time since when'
                WHEN status = 'todo' AND open_parents = 0 AND ready_at IS NULL
                    THEN 'waits for nothing, and would never be ready'
                WHEN status = 'todo' AND open_parents > 0 AND ready_at IS NOT NULL
                    THEN 'would be ready before its parents have ended'
                WHEN status = 'todo' AND (ready_at < not_before OR ready_at < retry_at)
                    THEN 'would be ready before its start time or the end of its back-off'
                WHEN status NOT IN ('todo', 'ready') AND ready_at IS NOT NULL
                    THEN 'is ' || status || ', but has a time to be ready'
                WHEN status NOT IN\s""" + FINAL + """
                 AND archived = 1 THEN 'is archived, but has not ended'
            END AS fault FROM tasks) judged WHERE fault IS NOT NULL""";

    private static final String COUNTERS = """
            SELECT lane, status, SUM(counted), SUM(stored) FROM (
                SELECT lane, status, tasks AS counted, 0 AS stored FROM counters
                UNION ALL
                SELECT lane, status, 0, COUNT(*) FROM tasks WHERE archived = 0 GROUP BY lane, status) both_sides
            GROUP BY lane, status HAVING SUM(counted) <> SUM(stored) ORDER BY lane, status""";

    public static final List<Rule> RULES = List.of(
            new Rule("runs", "each running task has one open run", sql -> ofTasks(sql, RUNS)),
            new Rule("counters", "the counts by lane and status match the tasks", Invariants::counters),
            new Rule("dependencies", "the counts of parents match, and there is no cycle", Invariants::dependencies),
            new Rule("readiness", "no task is ready too early or waits for nothing", sql -> ofTasks(sql, READINESS)));

    private Invariants() {}

    /**
     * One invariant.
     *
     * @param violations gives a few examples, or nothing if the rule holds
     */
    public record Rule(String name, String promise, Function<Sql, List<String>> violations) {}

    /** A few examples of each broken rule; empty if the board is sound. */
    public static List<String> violations(Sql sql) {
        return RULES.stream()
                .flatMap(rule -> rule.violations().apply(sql).stream())
                .toList();
    }

    /** The unfinished tasks that wait for themselves, or for a task that does. */
    public static List<Long> tasksBehindCycles(Sql sql) {
        String unfinished = " FROM edges e JOIN tasks c ON c.id = e.child_id JOIN tasks p ON p.id = e.parent_id"
                + " WHERE c.status NOT IN " + FINAL + " AND p.status NOT IN " + FINAL;
        // Every cycle has an edge that points to an older task, and most boards have none.
        if (sql.number("SELECT 1" + unfinished + " AND e.parent_id > e.child_id LIMIT 1") == 0) {
            return List.of();
        }
        Map<Long, List<Long>> children = new HashMap<>();
        Map<Long, Integer> waiting = new HashMap<>();
        for (long[] edge : sql.list(
                "SELECT e.parent_id, e.child_id" + unfinished, row -> new long[] {row.getLong(1), row.getLong(2)})) {
            children.computeIfAbsent(edge[0], parent -> new ArrayList<>(1)).add(edge[1]);
            waiting.merge(edge[1], 1, Integer::sum);
        }
        Deque<Long> free = new ArrayDeque<>(children.keySet());
        free.removeIf(waiting::containsKey);
        while (!free.isEmpty()) {
            for (Long child : children.getOrDefault(free.remove(), List.of())) {
                if (waiting.computeIfPresent(child, (id, parents) -> parents == 1 ? null : parents - 1) == null) {
                    free.add(child);
                }
            }
        }
        return waiting.keySet().stream().sorted().toList();
    }

    private static List<String> dependencies(Sql sql) {
        List<String> found = new ArrayList<>(ofTasks(sql, PARENTS));
        tasksBehindCycles(sql).stream()
                .limit(EXAMPLES)
                .forEach(id -> found.add("task " + id + " waits for a cycle of dependencies"));
        return found;
    }

    private static List<String> counters(Sql sql) {
        return sql.list(
                COUNTERS + " LIMIT " + EXAMPLES,
                row -> "lane " + row.getString(1) + " counts " + row.getLong(3) + " " + row.getString(2)
                        + " tasks, but has " + row.getLong(4));
    }

    private static List<String> ofTasks(Sql sql, String query) {
        return sql.list(query + " LIMIT " + EXAMPLES, row -> "task " + row.getLong(1) + " " + row.getString(2));
    }
}
