package io.kanban.internal.maintenance.gc;

import io.kanban.TaskStatus;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.model.Definition;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides which of some old tasks may go, and deletes their rows. It serves one clean-up, a transaction at a time. */
final class TaskRemover {

    private final String old;
    private final String actor;
    private final long cutoff;
    private final Map<Long, Long> branchedBy = new HashMap<>();
    private long branchesSeenUpTo;

    /**
     * @param kept the tasks that stay, with the reason
     * @param waiting those of them that may yet go, once an old child or the rest of their batch can go
     * @param parents of the removed tasks
     */
    record Verdict(
            Set<Long> removed, Map<Long, String> kept, Set<Long> waiting, List<Long> parents, long runs, long events) {}

    TaskRemover(long cutoff, String actor) {
        this.cutoff = cutoff;
        this.old = "(t.status IN " + Invariants.FINAL + " AND COALESCE(t.finished_at, t.updated_at) <= " + cutoff + ")";
        this.actor = actor;
    }

    /** A condition on the tasks {@code t}. */
    String isOld() {
        return old;
    }

    /** Reads the whole board once, outside any write, for the tasks that name another's branch. */
    boolean noteBranches(Transaction board) {
        branchesSeenUpTo = board.dialect().eventHorizon(board.sql());
        noteBranches(board.sql(), "");
        return true;
    }

    /** Notes the tasks that have changed since, and moves on only in a read, which cannot be rolled back. */
    boolean noteNewBranches(Transaction board) {
        long horizon = board.dialect().eventHorizon(board.sql());
        noteChangedBranches(board.sql());
        branchesSeenUpTo = horizon;
        return true;
    }

    private void noteChangedBranches(Sql sql) {
        noteBranches(sql, " AND t.id IN (SELECT task_id FROM events WHERE id > ?)", branchesSeenUpTo);
    }

    private void noteBranches(Sql sql, String narrowing, Object... values) {
        for (Map.Entry<Long, String> task : sql.list(
                "SELECT t.id, t.workspace FROM tasks t WHERE t.workspace LIKE '" + Definition.TASK_WORKTREE
                        + "%' AND NOT " + old + narrowing,
                row -> Map.entry(row.getLong(1), row.getString(2)),
                values)) {
            String named = task.getValue().substring(Definition.TASK_WORKTREE.length());
            if (Checks.isId(named)) {
                branchedBy.put(Checks.id(named), task.getKey());
            }
        }
    }

    /** @param gone the tasks that a preview has already counted as removed */
    Verdict judge(Sql sql, List<Long> ids, Set<Long> gone, String lock) {
        Set<Long> removed = new TreeSet<>(sql.listIn(
                "SELECT t.id FROM tasks t WHERE " + old + " AND t.id IN (?*) ORDER BY t.id" + lock,
                row -> row.getLong(1),
                ids));
        Map<Long, String> kept = new HashMap<>();
        noteChangedBranches(sql);
        removed.stream()
                .filter(branchedBy::containsKey)
                .forEach(id -> kept.put(id, "task " + branchedBy.get(id) + " branches from it"));
        sql.listIn("SELECT task_id FROM runs WHERE holding = 1 AND task_id IN (?*)", row -> row.getLong(1), removed)
                .forEach(id -> kept.put(id, "the processes of its last attempt may still be running"));
        String children = " FROM edges e JOIN tasks t ON t.id = e.child_id WHERE e.parent_id IN (?*) AND ";
        pairs(sql, "SELECT e.parent_id, MIN(t.id)" + children + "NOT " + old + " GROUP BY e.parent_id", removed)
                .forEach(edge -> kept.put(edge[0], "task " + edge[1] + " depends on it"));
        removed.removeAll(kept.keySet());
        // An old child that did not succeed can be retried, so it needs its parents for as long as it stays.
        List<long[]> needs = pairs(sql, "SELECT e.parent_id, t.id" + children + "t.status <> 'done'", removed);
        needs.removeIf(edge -> gone.contains(edge[1]));
        Set<Long> waiting = new Retention(sql, removed, kept).apply(needs);
        return new Verdict(
                removed,
                kept,
                waiting,
                sql.listIn(
                        "SELECT DISTINCT parent_id FROM edges WHERE child_id IN (?*)", row -> row.getLong(1), removed),
                count(sql, "runs", removed),
                count(sql, "events", removed));
    }

    Verdict remove(Transaction board, List<Long> candidates) {
        Sql sql = board.sql();
        Verdict verdict = judge(sql, candidates, Set.of(), board.dialect().forUpdateSkipLocked());
        Set<Long> ids = verdict.removed();
        if (ids.isEmpty()) {
            return verdict;
        }
        releaseChildren(sql, ids);
        long lastTask = Collections.max(ids);
        long lastRun = Collections.max(
                sql.listIn("SELECT MAX(id) FROM runs WHERE task_id IN (?*)", row -> row.getLong(1), ids));
        sql.update("UPDATE board SET task_id_floor = ? WHERE task_id_floor < ?", lastTask, lastTask);
        sql.update("UPDATE board SET run_id_floor = ? WHERE run_id_floor < ?", lastRun, lastRun);
        for (Map.Entry<String, String> task : sql.listIn(
                "SELECT lane, status FROM tasks WHERE archived = 0 AND id IN (?*)",
                row -> Map.entry(row.getString(1), row.getString(2)),
                ids)) {
            board.ledger().count(task.getKey(), TaskStatus.parse(task.getValue()), -1);
        }
        announce(board, Map.of("tasks", ids.size(), "first_id", Collections.min(ids), "last_id", lastTask));
        sql.updateIn("DELETE FROM edges WHERE child_id IN (?*)", ids);
        sql.updateIn("DELETE FROM edges WHERE parent_id IN (?*)", ids);
        for (String table : List.of("events", "comments", "attachments", "runs")) {
            sql.updateIn("DELETE FROM " + table + " WHERE task_id IN (?*)", ids);
        }
        sql.updateIn("DELETE FROM tasks WHERE id IN (?*)", ids);
        return verdict;
    }

    /** Old events that belong to no task, but for the last record of a clean-up, which search indexes look for. */
    List<Long> oldBoardEvents(Sql sql) {
        return sql.list(
                "SELECT id FROM events WHERE task_id IS NULL AND at <= ? AND id < (SELECT MAX(id) FROM events)"
                        + " AND id <> COALESCE((SELECT MAX(id) FROM events WHERE task_id IS NULL AND kind = ?), 0)",
                row -> row.getLong(1),
                cutoff,
                GarbageCollector.EVENT);
    }

    /** The event is stored before anything is deleted: it is then the newest, so no event id is ever used again. */
    private void announce(Transaction board, Map<String, ?> data) {
        board.ledger().append(null, null, GarbageCollector.EVENT, actor, board.now(), data);
        board.ledger().writeEvents();
    }

    /** Children that stay are done, and forget the parents that go. */
    private static void releaseChildren(Sql sql, Set<Long> parents) {
        Map<Long, long[]> losses = new TreeMap<>();
        for (long[] edge : pairs(
                sql,
                "SELECT e.child_id, CASE WHEN e.must_succeed = 1 AND p.status <> 'done' THEN 1 ELSE 0 END"
                        + " FROM edges e JOIN tasks p ON p.id = e.parent_id WHERE e.parent_id IN (?*)",
                parents)) {
            if (!parents.contains(edge[0])) {
                long[] loss = losses.computeIfAbsent(edge[0], child -> new long[2]);
                loss[0]++;
                loss[1] += edge[1];
            }
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        losses.forEach((child, loss) -> rows.add(Sql.row(loss[0], loss[1], child)));
        sql.updateEach(
                "UPDATE tasks SET parent_count = parent_count - ?, broken_parents = broken_parents - ?,"
                        + " version = version + 1 WHERE id = ?",
                rows);
    }

    private static List<long[]> pairs(Sql sql, String query, Set<Long> ids) {
        return sql.listIn(query, row -> new long[] {row.getLong(1), row.getLong(2)}, ids);
    }

    private static long count(Sql sql, String table, Set<Long> tasks) {
        return sql
                .listIn("SELECT COUNT(*) FROM " + table + " WHERE task_id IN (?*)", row -> row.getLong(1), tasks)
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
