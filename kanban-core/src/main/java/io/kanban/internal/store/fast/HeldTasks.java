package io.kanban.internal.store.fast;

import io.kanban.internal.model.Rank;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * The column {@code tasks.held_in}, which takes a ready task out of its queue and puts it in a {@link TaskGroup}. Any
 * change to the task puts it back: see {@link TaskTable}. The caller holds the lock of {@link GroupTable}.
 */
public final class HeldTasks {
    private static final int MOST_AT_ONCE = 1_024;
    private static final String IN_QUEUE =
            "status = 'ready' AND held_in IS NULL AND lane = ? AND " + Takers.SQL + " = ?";

    private final Sql sql;
    private final String lock;

    public HeldTasks(Transaction transaction) {
        sql = Sql.of(transaction);
        lock = transaction.dialect().forUpdateSkipLocked();
    }

    /** Locks the best tasks in the queue of the group's lane and taker. */
    public List<Long> lockInLane(TaskGroup group) {
        return ids(
                "SELECT id FROM tasks WHERE " + IN_QUEUE + " ORDER BY priority DESC, id LIMIT " + MOST_AT_ONCE,
                group.lane(),
                group.taker());
    }

    /** Locks tasks of that queue that name the resource, from this id on. */
    public List<Long> lockBehind(TaskGroup group, String resource, long fromId) {
        List<Long> queued = sql.list(
                "SELECT task FROM resource_users WHERE resource = ? AND holding = 0 AND task >= ? ORDER BY task LIMIT "
                        + MOST_AT_ONCE,
                row -> row.getLong(1),
                resource,
                fromId);
        List<Long> locked = new ArrayList<>();
        // The expressions keep the planner to the ids. The resources are checked again, since an edit may have won.
        for (Map.Entry<Long, List<String>> task : sql.listIn(
                "SELECT id, lane, " + Takers.SQL + ", resources FROM tasks WHERE id IN (?*) AND status || '' = 'ready'"
                        + " AND held_in + 0 IS NULL" + lock,
                row -> Map.entry(
                        row.getLong(1),
                        row.getString(2).equals(group.lane())
                                        && row.getString(3).equals(group.taker())
                                ? NameList.decode(row.getString(4))
                                : List.<String>of()),
                queued)) {
            if (task.getValue().contains(resource)) {
                locked.add(task.getKey());
            }
        }
        return locked;
    }

    /** Locks the task, if it is still ready and as it was read. */
    public List<Long> lockIfUnchanged(TaskRow task) {
        return ids(
                "SELECT id FROM tasks WHERE id = ? AND version = ? AND status || '' = 'ready'", task.id, task.version);
    }

    public void hold(Collection<Long> ids, TaskGroup group) {
        sql.updateIn("UPDATE tasks SET held_in = ? WHERE id IN (?*)", ids, group.id());
    }

    public boolean isIn(TaskGroup group, long id) {
        return sql.number("SELECT 1 FROM tasks WHERE id = ? AND held_in + 0 = ?", id, group.id()) != 0;
    }

    public List<Rank> best(TaskGroup group, int most) {
        return sql.list(
                "SELECT priority, id FROM tasks WHERE held_in = ? ORDER BY priority DESC, id LIMIT " + most,
                row -> new Rank(row.getInt(1), row.getLong(2)),
                group.id());
    }

    private List<Long> ids(String select, Object... values) {
        return sql.list(select + lock, row -> row.getLong(1), values);
    }
}
