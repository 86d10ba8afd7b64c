package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.maintenance.support.Catalog;
import io.kanban.internal.maintenance.support.Dependency;
import io.kanban.internal.store.flow.FlowSql;
import java.sql.DatabaseMetaData;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * The rules that the rows of a sound board obey. Each is checked by a single statement, which sees one snapshot, so a
 * write that happens meanwhile cannot make a rule look broken.
 */
public final class Invariants {
    /** The final statuses, as SQL. */
    public static final String FINAL = "('done', 'failed', 'skipped', 'cancelled')";

    static final int EXAMPLES = 5;

    public static final List<Rule> RULES = List.of(
            new Rule(
                    "runs",
                    "each running task has one open run",
                    handle -> dao(handle).runFaults()),
            new Rule(
                    "counters",
                    "the counts by lane and status match the tasks",
                    handle -> dao(handle).counterFaults()),
            new Rule("dependencies", "the counts of parents match, and there is no cycle", Invariants::dependencies),
            new Rule(
                    "readiness",
                    "no task is ready too early or waits for nothing",
                    handle -> dao(handle).readinessFaults()),
            new Rule(
                    "limits",
                    "no task is held back by a limit that would let it start",
                    handle -> hasFlows(handle)
                            ? handle.attach(LimitInvariantDao.class).faults()
                            : List.of()),
            new Rule(
                    "flows",
                    "the counts of subtasks match, and no suspended task has missed its wake-up",
                    handle -> hasFlows(handle)
                            ? handle.attach(FlowInvariantDao.class).faults()
                            : List.of()));

    private Invariants() {}

    /**
     * One invariant.
     *
     * @param violations gives a few examples, or nothing if the rule holds
     */
    public record Rule(String name, String promise, Function<Handle, List<String>> violations) {}

    /** A query that counts each child's parents from its dependencies: all, the unfinished, and the needed that failed. */
    public static String parentCounts(boolean hasFlows) {
        return "SELECT e.child_id AS id, COUNT(*) AS parents,"
                + " SUM(CASE WHEN " + FlowSql.open(hasFlows) + " THEN 1 ELSE 0 END) AS unfinished,"
                + " SUM(CASE WHEN e.must_succeed = 1 AND " + FlowSql.broken(hasFlows) + " THEN 1 ELSE 0 END)"
                + " AS broken FROM edges e JOIN tasks t ON t.id = e.parent_id GROUP BY e.child_id";
    }

    /** A few examples of each broken rule; empty if the board is sound. */
    public static List<String> violations(Handle handle) {
        return RULES.stream()
                .flatMap(rule -> rule.violations().apply(handle).stream())
                .toList();
    }

    /** The unfinished tasks that wait for themselves, or for a task that does. */
    public static List<Long> tasksBehindCycles(Handle handle) {
        InvariantDao dao = dao(handle);
        // Every cycle has an edge that points to an older task, and most boards have none.
        if (!dao.anyTaskWaitsForANewerOne()) {
            return List.of();
        }
        Map<Long, List<Long>> children = new HashMap<>();
        Map<Long, Integer> waiting = new HashMap<>();
        for (Dependency edge : dao.unfinishedDependencies()) {
            children.computeIfAbsent(edge.parentId(), parent -> new ArrayList<>(1))
                    .add(edge.childId());
            waiting.merge(edge.childId(), 1, Integer::sum);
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

    private static List<String> dependencies(Handle handle) {
        List<String> found = new ArrayList<>(dao(handle).parentCountFaults(parentCounts(hasFlows(handle))));
        tasksBehindCycles(handle).stream()
                .limit(EXAMPLES)
                .forEach(id -> found.add("task " + id + " waits for a cycle of dependencies"));
        return found;
    }

    /** The rules also check backups and salvaged files, which are not open as boards, so they ask the database. */
    private static boolean hasFlows(Handle handle) {
        String product = handle.queryMetadata(DatabaseMetaData::getDatabaseProductName);
        Catalog catalog =
                product.equals("SQLite") ? handle.attach(Catalog.OfFile.class) : handle.attach(Catalog.OfServer.class);
        return catalog.columns("tasks").containsKey("flow");
    }

    private static InvariantDao dao(Handle handle) {
        return handle.attach(InvariantDao.class);
    }
}
