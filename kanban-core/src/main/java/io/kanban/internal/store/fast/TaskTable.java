package io.kanban.internal.store.fast;

import io.kanban.TaskStatus;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tasks by id and by key. Lists come in the order of ids, which is also the order in which rows are locked. */
public final class TaskTable implements TaskFinder {
    private static final String BY_IDS = "tasks WHERE id IN (?*) ORDER BY id";

    private final Sql sql;
    private final TaskColumns columns;
    private final Dialect dialect;
    private final ResourceTable resources;
    private final KeyTable keyTable;
    private final Set<Long> lockedWhileRunning = new HashSet<>();

    public TaskTable(Transaction transaction) {
        sql = Sql.of(transaction);
        columns = TaskColumns.of(transaction);
        dialect = transaction.dialect();
        resources = new ResourceTable(transaction);
        keyTable = new KeyTable(transaction);
    }

    public List<TaskRow> read(Collection<Long> ids) {
        return byIds(columns.selectFrom + BY_IDS, columns::readAll, ids);
    }

    /** The start of a query whose rows {@link #readRow} reads. It ends with FROM. */
    public String selectFrom() {
        return columns.selectFrom;
    }

    public TaskRow readRow(ResultSet row) throws SQLException {
        return columns.readAll(row);
    }

    public List<TaskRow> lock(Collection<Long> ids) {
        return noteLocked(byIds(columns.selectFrom + BY_IDS + dialect.forUpdate(), columns::readAll, ids));
    }

    /** Locks those that no other transaction holds. */
    public List<TaskRow> lockFree(Collection<Long> ids) {
        return byIds(columns.selectFrom + BY_IDS + dialect.forUpdateSkipLocked(), columns::readAll, ids);
    }

    /** Reads only what readiness needs, however large the tasks' texts are. */
    @Override
    public List<TaskRow> readOutlines(Collection<Long> ids) {
        return byIds(columns.selectOutlineFrom + BY_IDS, columns::readOutline, ids);
    }

    /** Like {@link #readOutlines}. Write such rows with {@link #updateReadiness} only. */
    public List<TaskRow> lockOutlines(Collection<Long> ids) {
        return noteLocked(byIds(columns.selectOutlineFrom + BY_IDS + dialect.forUpdate(), columns::readOutline, ids));
    }

    /** Like {@link #lockOutlines}, for those that no other transaction holds. */
    public List<TaskRow> lockFreeOutlines(Collection<Long> ids) {
        return byIds(columns.selectOutlineFrom + BY_IDS + dialect.forUpdateSkipLocked(), columns::readOutline, ids);
    }

    /** Where writers overlap: the running tasks that {@link #lock} and {@link #lockOutlines} have returned. */
    public Set<Long> lockedWhileRunning() {
        return lockedWhileRunning;
    }

    /** Outlines of todo tasks whose time has come. */
    public List<TaskRow> lockDueOutlines(long now, int most) {
        return sql.list(
                columns.selectOutlineFrom + "tasks WHERE status = 'todo' AND ready_at <= ? LIMIT " + most
                        + dialect.forUpdateSkipLocked(),
                columns::readOutline,
                now);
    }

    public List<TaskRow> readByKeys(Collection<String> keys) {
        return sql.listIn(columns.selectFrom + dialect.tasksByKeys(), columns::readAll, keys);
    }

    @Override
    public Map<String, Long> idsOfKeys(Collection<String> keys) {
        Map<String, Long> ids = new HashMap<>();
        sql.listIn(
                        "SELECT key, id FROM " + dialect.tasksByKeys(),
                        row -> Map.entry(row.getString(1), row.getLong(2)),
                        keys)
                .forEach(entry -> ids.put(entry.getKey(), entry.getValue()));
        return ids;
    }

    public void insert(List<TaskRow> tasks) {
        keyTable.reserve(tasks);
        insertWithReservedKeys(tasks);
    }

    public void insertWithReservedKeys(List<TaskRow> tasks) {
        sql.insert(columns.insert, Sql.rows(tasks, columns::all), "");
        updateFlow(tasks);
        followLimits(tasks);
    }

    public void updateReadiness(Collection<TaskRow> tasks) {
        sql.updateById(TaskColumns.UPDATE_READINESS, Sql.rows(tasks, TaskColumns::readiness));
        updateFlow(tasks);
        followLimits(tasks);
    }

    /** Writes everything but the definition. */
    public void updateState(Collection<TaskRow> tasks) {
        sql.updateById(TaskColumns.UPDATE_STATE, Sql.rows(tasks, TaskColumns::state));
        updateFlow(tasks);
        followLimits(tasks);
    }

    public void updateWorkspace(long id, String workspace) {
        sql.update("UPDATE tasks SET workspace = ? WHERE id = ?", workspace, id);
    }

    private void updateFlow(Collection<TaskRow> tasks) {
        List<@Nullable Object[]> changed = new ArrayList<>();
        for (TaskRow task : tasks) {
            if (task.flow.takeChange()) {
                changed.add(TaskColumns.flow(task));
            }
        }
        if (!changed.isEmpty()) {
            sql.updateById(TaskColumns.UPDATE_FLOW, changed);
        }
    }

    /** Any change may let a held task start, or give it another rank, so it leaves its group. */
    private void followLimits(Collection<TaskRow> tasks) {
        List<Long> held = new ArrayList<>(0);
        for (TaskRow task : tasks) {
            if (task.storedAsHeld) {
                held.add(task.id);
                task.storedAsHeld = false;
            }
        }
        sql.updateIn("UPDATE tasks SET held_in = NULL WHERE id IN (?*)", held);
        resources.followTasks(tasks);
    }

    private List<TaskRow> noteLocked(List<TaskRow> tasks) {
        if (dialect.writersOverlap()) {
            for (TaskRow task : tasks) {
                if (task.status() == TaskStatus.RUNNING) {
                    lockedWhileRunning.add(task.id);
                }
            }
        }
        return tasks;
    }

    private List<TaskRow> byIds(String statement, Sql.RowReader<TaskRow> reader, Collection<Long> ids) {
        return sql.listIn(statement, reader, ids.size() > 1 ? new TreeSet<>(ids) : ids);
    }
}
