package io.kanban.internal.maintenance.gc;

import io.kanban.TaskStatus;
import io.kanban.internal.maintenance.support.Dependency;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.model.Definition;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.KeyTable;
import io.kanban.internal.store.flow.FlowSql;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.store.hooks.UnseenEventDao;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import io.kanban.internal.text.Checks;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Decides which tasks of a group of old ones can be removed, and deletes their rows. Each clean-up has its own. */
final class TaskRemover {
    private final String actor;
    private final long cutoff;
    private final UnknownTables unknownTables;

    /** For each task whose branch is still needed, a task that needs it. */
    private final Map<Long, Long> branchedBy = new HashMap<>();

    private long branchesSeenUpTo;

    /**
     * What becomes of a group of tasks.
     *
     * @param kept the tasks that stay, with the reason
     * @param waiting those of them that may yet go, once an old child or the rest of their batch can go
     * @param parents the parents and the subtasks of the removed tasks, which may have stayed for their sake
     */
    record Decision(
            Set<Long> removed, Map<Long, String> kept, Set<Long> waiting, List<Long> parents, long runs, long events) {}

    TaskRemover(long cutoff, String actor, UnknownTables unknownTables) {
        this.cutoff = cutoff;
        this.actor = actor;
        this.unknownTables = unknownTables;
    }

    /** Finds the tasks that start from another's branch. It reads every task, so it runs once, and not in a write. */
    boolean noteBranches(Transaction board) {
        branchesSeenUpTo = board.dialect().eventHorizon();
        note(board.dao(RemovalDao.class).branchUsers(cutoff));
        return true;
    }

    /** In place of {@link #noteBranches}, for a caller that removes no task that could have a branch. */
    boolean ignoreBranches(Transaction board) {
        branchesSeenUpTo = board.dialect().eventHorizon();
        return true;
    }

    /** Like {@link #noteBranches}, for the tasks that have changed since. It must run in a read: a write's events may be rolled back. */
    boolean noteNewBranches(Transaction board) {
        long horizon = board.dialect().eventHorizon();
        note(board.dao(RemovalDao.class).branchUsersChangedAfter(cutoff, branchesSeenUpTo));
        branchesSeenUpTo = horizon;
        return true;
    }

    private void note(Map<Long, String> workspaces) {
        workspaces.forEach((task, workspace) -> {
            String named = workspace.substring(Definition.TASK_WORKTREE.length());
            if (Checks.isId(named)) {
                branchedBy.put(Checks.id(named), task);
            }
        });
    }

    /**
     * Works out which of the tasks can go, and changes nothing.
     *
     * @param gone the tasks that a preview has already counted as removed
     * @param lock the dialect's clause that locks the tasks, or nothing for a preview
     */
    Decision decide(Transaction board, List<Long> ids, Set<Long> gone, String lock) {
        RemovalDao rows = board.dao(RemovalDao.class);
        Set<Long> removed = new TreeSet<>(KeySlices.query(ids, slice -> rows.oldAmong(cutoff, slice, lock)));
        Map<Long, String> kept = new HashMap<>(unknownTables.tasksToKeep(rows, removed));
        note(rows.branchUsersChangedAfter(cutoff, branchesSeenUpTo));
        removed.stream()
                .filter(branchedBy::containsKey)
                .forEach(id -> kept.put(id, "task " + branchedBy.get(id) + " branches from it"));
        KeySlices.query(removed, rows::heldAmong)
                .forEach(id -> kept.put(id, "the processes of its last attempt may still be running"));
        KeySlices.query(removed, slice -> rows.recentChildren(cutoff, slice))
                .forEach(edge -> kept.put(edge.parentId(), "task " + edge.childId() + " depends on it"));
        if (board.format() >= HookRow.FORMAT) {
            for (List<Long> slice : KeySlices.of(removed)) {
                board.dao(UnseenEventDao.class)
                        .hooksByTask(slice)
                        .forEach((id, hook) -> kept.put(id, "hook " + hook + " has not yet seen how it ended"));
            }
        }
        SubtaskLinkDao links = board.format() < 2 ? null : board.dao(SubtaskLinkDao.class);
        if (links != null) {
            KeySlices.query(removed, slice -> links.recentSubtasks(cutoff, slice))
                    .forEach(link -> kept.put(link.parentId(), "its subtask " + link.childId() + " stays"));
        }
        removed.removeAll(kept.keySet());
        // An old child that did not succeed can be retried, so it needs its parents for as long as it stays.
        List<Dependency> needs = KeySlices.query(removed, rows::unsuccessfulChildren);
        if (links != null) {
            needs.addAll(KeySlices.query(removed, links::spawners));
        }
        needs.removeIf(edge -> gone.contains(edge.childId()));
        Set<Long> waiting = new Retention(rows, removed, kept).apply(needs);
        List<Long> freed = KeySlices.query(removed, rows::parents);
        if (links != null) {
            freed.addAll(KeySlices.query(removed, links::subtasks));
        }
        return new Decision(
                removed, kept, waiting, freed, count(rows, "runs", removed), count(rows, "events", removed));
    }

    Decision remove(Transaction board, List<Long> candidates) {
        Decision decision = decide(board, candidates, Set.of(), board.dialect().forUpdateSkipLocked());
        Set<Long> ids = decision.removed();
        if (ids.isEmpty()) {
            return decision;
        }
        RemovalDao rows = board.dao(RemovalDao.class);
        forgetParents(rows, ids, FlowSql.broken(board.format() >= 2));
        List<Table> owned = Tables.ownedByTasks(board.format());
        rows.raiseFloor("task_id_floor", Collections.max(ids));
        owned.forEach(table -> raiseFloor(rows, table, ids));
        for (RemovalDao.StatusCount count : KeySlices.query(ids, rows::countByStatus)) {
            board.eventBuffer().count(count.lane(), TaskStatus.parse(count.status()), -count.tasks());
        }
        recordRemoval(
                board, Map.of("tasks", ids.size(), "first_id", Collections.min(ids), "last_id", Collections.max(ids)));
        // Backwards, so that rows go before those that they refer to.
        for (int i = owned.size() - 1; i >= 0; i--) {
            Table table = owned.get(i);
            table.taskColumns().forEach(column -> delete(rows, table.name(), column, ids));
        }
        new KeyTable(board).free(ids);
        delete(rows, "tasks", "id", ids);
        return decision;
    }

    static long delete(RemovalDao rows, String table, String column, Collection<Long> ids) {
        long deleted = 0;
        for (List<Long> slice : KeySlices.of(ids)) {
            deleted += rows.delete(table, column, slice);
        }
        return deleted;
    }

    /** Makes sure that the ids of the table's removed rows are not given out again. */
    private static void raiseFloor(RemovalDao rows, Table table, Set<Long> tasks) {
        table.floorColumn().ifPresent(floor -> {
            for (String column : table.taskColumns()) {
                KeySlices.of(tasks)
                        .forEach(slice -> rows.raiseFloor(
                                floor, rows.highestId(table.name(), table.key().get(0), column, slice)));
            }
        });
    }

    /** The event is stored before anything is deleted: it is then the newest, so no event id is ever used again. */
    private void recordRemoval(Transaction board, Map<String, ?> data) {
        board.eventBuffer().append(null, null, GarbageCollector.EVENT, actor, board.now(), data);
        board.eventBuffer().writeEvents();
    }

    /** Lowers the counts of parents in the children that stay. Those are all done, so their status does not change. */
    private static void forgetParents(RemovalDao rows, Set<Long> parents, String broken) {
        Map<Long, RemovalDao.LostParents> byChild = new TreeMap<>();
        for (RemovalDao.LostParents loss : KeySlices.query(parents, slice -> rows.lostParents(slice, broken))) {
            if (!parents.contains(loss.childId())) {
                byChild.merge(
                        loss.childId(),
                        loss,
                        (one, other) -> new RemovalDao.LostParents(
                                one.childId(), one.parents() + other.parents(), one.broken() + other.broken()));
            }
        }
        rows.forgetParents(byChild.values());
    }

    private static long count(RemovalDao rows, String table, Set<Long> tasks) {
        return KeySlices.of(tasks).stream()
                .mapToLong(slice -> rows.countRows(table, slice))
                .sum();
    }
}
