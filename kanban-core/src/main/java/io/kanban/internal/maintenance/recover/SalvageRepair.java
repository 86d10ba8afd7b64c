package io.kanban.internal.maintenance.recover;

import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Makes salvaged rows into a sound board. They may break any rule, so this works on the rows and not through the
 * engine. A task that could run wrongly, too early or twice because of a loss is blocked for a person to look at.
 */
final class SalvageRepair {
    static final String ACTOR = "recover";

    private static final String UNFINISHED = "status NOT IN " + Invariants.FINAL;
    private static final String WAITING = "status IN ('todo', 'ready')";
    private static final int EXAMPLES = 10;

    /** What was done because something is lost. */
    final List<String> losses = new ArrayList<>();

    /** What was worked out afresh, at no loss. */
    final List<String> repairs = new ArrayList<>();

    private final Sql sql;
    private final long now;

    SalvageRepair(Sql sql, long now) {
        this.sql = sql;
        this.now = now;
    }

    /** Gives the surviving history of each lost task a row to belong to. Returns how many. */
    long standInForLostTasks() {
        List<Long> lost = ids("""
                SELECT id FROM (SELECT task_id AS id FROM events UNION SELECT task_id FROM runs
                    UNION SELECT task_id FROM comments UNION SELECT task_id FROM attachments
                    UNION SELECT parent_id FROM edges UNION SELECT child_id FROM edges)
                WHERE id > 0 AND id NOT IN (SELECT id FROM tasks) ORDER BY id""");
        for (long id : lost) {
            String last = sql.first(
                            "SELECT data ->> 'status' FROM events WHERE task_id = ?"
                                    + " AND IIF(json_valid(data), data ->> 'status', NULL) IS NOT NULL ORDER BY id DESC LIMIT 1",
                            row -> row.getString(1),
                            id)
                    .orElse("blocked");
            boolean ended = Invariants.FINAL.contains("'" + last + "'");
            sql.update(
                    "INSERT INTO tasks (id, status, version, attempts, run_count, free_returns, parent_count, open_parents,"
                            + " broken_parents, archived, created_at, updated_at, finished_at, lane, priority, has_command,"
                            + " review, title, last_error)"
                            + " VALUES (?, ?, 1, 0, 0, 0, 0, 0, 0, 0, ?, ?, ?, 'lost', 0, 0, 0, '(lost)', ?)",
                    id,
                    ended ? last : "blocked",
                    now,
                    now,
                    ended ? now : null,
                    "this task's own row was lost; only its history was recovered");
        }
        for (String table : List.of("events", "runs", "comments", "attachments")) {
            sql.update("DELETE FROM " + table + " WHERE task_id <= 0");
        }
        sql.update("DELETE FROM edges WHERE parent_id <= 0 OR child_id <= 0");
        note(losses, lost, "lost, and stand-ins in the lane 'lost' hold their history");
        return lost.size();
    }

    void mend(Set<Long> garbled, Set<String> garbledLanes) {
        sql.updateIn("UPDATE tasks SET has_command = command IS NOT NULL WHERE id IN (?*)", garbled);
        sql.updateIn("UPDATE lanes SET paused = 1 WHERE name IN (?*)", garbledLanes);
        note(losses, List.copyOf(garbled), "partly unreadable");
        block(
                sql.listIn(
                        "SELECT id FROM tasks WHERE " + UNFINISHED + " AND id IN (?*)", row -> row.getLong(1), garbled),
                "part of its definition was lost");
        dependencies();
        runs();
        readiness();
        sql.update("INSERT INTO counters (lane, status, shard, tasks)"
                + " SELECT lane, status, 0, COUNT(*) FROM tasks WHERE archived = 0 GROUP BY lane, status");
    }

    private void dependencies() {
        sql.updateIn(
                "DELETE FROM edges WHERE parent_id > child_id AND child_id IN (?*)", Invariants.tasksBehindCycles(sql));
        List<Long> orphaned =
                ids("SELECT id FROM tasks WHERE parent_count > (SELECT COUNT(*) FROM edges WHERE child_id = tasks.id)");
        note(losses, orphaned, "missing a dependency");
        block(
                sql.listIn(
                        "SELECT id FROM tasks WHERE " + WAITING + " AND id IN (?*)", row -> row.getLong(1), orphaned),
                "one of its dependencies was lost");
        note(
                repairs,
                sql.updateReturning(
                        "UPDATE tasks SET parent_count = c.parents, open_parents = c.unfinished, broken_parents = c.broken"
                                + " FROM (SELECT t.id, IFNULL(parents, 0) AS parents, IFNULL(unfinished, 0) AS unfinished,"
                                + " IFNULL(broken, 0) AS broken FROM tasks t LEFT JOIN (" + Invariants.PARENT_COUNTS
                                + ") USING (id)) c WHERE c.id = tasks.id"
                                + " AND (parent_count, open_parents, broken_parents) <> (c.parents, c.unfinished, c.broken)"
                                + " RETURNING id",
                        row -> row.getLong(1)),
                "given new counts of parents");
    }

    private void runs() {
        block(
                ids("SELECT id FROM tasks WHERE status = 'running'"
                        + " AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND outcome IS NULL)"),
                "it was running, and its run was lost");
        note(
                repairs,
                sql.updateReturning(
                        "UPDATE runs SET outcome = 'interrupted', ended_at = ?, holding = 0 WHERE outcome IS NULL"
                                + " AND (SELECT status FROM tasks WHERE id = task_id) <> 'running' RETURNING task_id",
                        row -> row.getLong(1),
                        now),
                "not running, so an open run was ended as interrupted");
        sql.update("UPDATE runs SET holding = 0 WHERE holding = 1 AND outcome IS NOT NULL AND dispatched = 0");
        sql.update("UPDATE tasks SET run_count = (SELECT MAX(number) FROM runs WHERE task_id = tasks.id)"
                + " WHERE run_count < (SELECT MAX(number) FROM runs WHERE task_id = tasks.id)");
    }

    private void readiness() {
        Set<Long> changed = new TreeSet<>();
        String due = "MAX(IFNULL(not_before, 0), IFNULL(retry_at, 0))";
        for (String change : List.of(
                "status = 'skipped', finished_at = " + now + " WHERE " + WAITING + " AND broken_parents > 0",
                "status = 'todo' WHERE status = 'ready' AND open_parents > 0",
                "ready_at = NULL WHERE ready_at IS NOT NULL AND (NOT " + WAITING + " OR open_parents > 0)",
                "ready_at = MAX(" + due + ", updated_at) WHERE " + WAITING + " AND open_parents = 0"
                        + " AND (ready_at IS NULL OR (status = 'todo' AND ready_at < " + due + "))",
                "archived = 0 WHERE archived <> 0 AND " + UNFINISHED)) {
            changed.addAll(sql.updateReturning("UPDATE tasks SET " + change + " RETURNING id", row -> row.getLong(1)));
        }
        note(repairs, List.copyOf(changed), "given the readiness that their parents and times imply");
    }

    private void block(List<Long> ids, String reason) {
        sql.updateIn(
                "UPDATE tasks SET status = 'blocked', ready_at = NULL, retry_at = NULL, version = version + 1,"
                        + " updated_at = ?, last_error = ? WHERE id IN (?*)",
                ids,
                now,
                "blocked by recovery: " + reason);
        sql.updateIn(
                "INSERT INTO events (task_id, kind, actor, at, data) SELECT id, 'blocked', ?, ?, ? FROM tasks WHERE id IN (?*)",
                ids,
                ACTOR,
                now,
                FlatJson.object(Map.of("status", "blocked", "reason", reason)));
        note(losses, ids, "blocked, because " + reason);
    }

    private List<Long> ids(String query) {
        return sql.list(query, row -> row.getLong(1));
    }

    private static void note(List<String> notes, List<Long> ids, String what) {
        if (!ids.isEmpty()) {
            String examples = ids.stream().limit(EXAMPLES).map(String::valueOf).collect(Collectors.joining(", "));
            notes.add((ids.size() == 1 ? "task " : "tasks ") + examples
                    + (ids.size() > EXAMPLES ? " and " + (ids.size() - EXAMPLES) + " more" : "") + ": " + what);
        }
    }
}
