package io.kanban.internal.store.fast;

import static io.kanban.internal.store.RunColumns.HANDLER_HOST;
import static io.kanban.internal.store.RunColumns.HOLDING;

import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.RunColumns;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes runs. Whoever changes a run holds the lock of its task, except to renew its lease. */
public final class RunTable {
    private static final String UPDATE = "UPDATE runs SET " + RunColumns.CHANGING.replace(",", " = ?,") + " = ?";
    private static final String SELECT_PACKED = PackedRow.selectFrom(RunColumns.ALL, true) + "runs WHERE ";

    private final Sql sql;
    private final String select;
    private final Dialect dialect;
    private final HoldingRuns conditions;
    private final ResourceTable resources;

    public RunTable(Transaction transaction) {
        sql = Sql.of(transaction);
        select = sql.packsRows() ? SELECT_PACKED : RunColumns.SELECT;
        dialect = transaction.dialect();
        conditions = HoldingRuns.of(transaction.format());
        resources = new ResourceTable(transaction);
    }

    /** The holding run of each task that has one, by task id. */
    public Map<Long, RunRow> holdingOf(Collection<Long> taskIds) {
        Map<Long, RunRow> byTask = new HashMap<>();
        for (RunRow run : sql.listIn(select + "holding = 1 AND task_id IN (?*)", this::read, taskIds)) {
            byTask.put(run.taskId, run);
        }
        return byTask;
    }

    /** The latest run of each task that has one. */
    public List<RunRow> lastOf(Collection<Long> taskIds) {
        return sql.listIn(
                select + "(task_id, number) IN (SELECT id, run_count FROM tasks WHERE id IN (?*))",
                this::read,
                taskIds);
    }

    public List<RunRow> byIds(Collection<Long> ids) {
        return sql.listIn(select + "id IN (?*)", this::read, ids);
    }

    public List<RunRow> lock(Collection<Long> ids) {
        return sql.listIn(select + "id IN (?*) ORDER BY id" + dialect.forUpdate(), this::read, ids);
    }

    /** Locks those that no other transaction holds. */
    public List<RunRow> lockFree(Collection<Long> ids) {
        return sql.listIn(select + "id IN (?*)" + dialect.forUpdateSkipLocked(), this::read, ids);
    }

    public Optional<RunRow> numbered(long taskId, int number) {
        return sql.first(select + "task_id = ? AND number = ?", this::read, taskId, number);
    }

    public List<RunRow> holding() {
        return sql.list(select + HOLDING, this::read);
    }

    public List<RunRow> lapsed(long now, String hostId) {
        return sql.list(select + conditions.lapsed, this::read, now, hostId);
    }

    /** Runs that are settled, and whose processes are not yet known to be gone. */
    public List<RunRow> lingering() {
        return sql.list(select + conditions.lingering, this::read);
    }

    /** The processes on this host whose death frees a claim. */
    public List<String> watchedProcesses(String hostId) {
        return sql.list(
                "SELECT DISTINCT process FROM runs WHERE " + conditions.watched, row -> row.getString(1), hostId);
    }

    public List<RunRow> watching(String hostId, String process) {
        return sql.list(select + conditions.watched + " AND process = ?", this::read, hostId, process);
    }

    public int holdingInLane(String lane) {
        return (int) sql.number("SELECT count(*) FROM runs WHERE " + HOLDING + " AND lane = ?", lane);
    }

    public void insert(List<RunRow> runs) {
        sql.insert("INSERT INTO runs (" + RunColumns.ALL + ")", Sql.rows(runs, RunColumns::all), "");
        resources.followRuns(runs);
    }

    public void update(Collection<RunRow> runs) {
        sql.updateById(UPDATE, Sql.rows(runs, RunColumns::changing));
        resources.followRuns(runs);
        for (RunRow run : runs) {
            boolean lingers = run.handlerLingers();
            if (lingers != run.storedAsLingering) {
                String host = lingers ? HANDLER_HOST + run.hostId : run.hostId;
                sql.update("UPDATE runs SET dispatched = ?, host_id = ? WHERE id = ?", lingers, host, run.id);
                run.storedAsLingering = lingers;
            }
        }
    }

    private RunRow read(ResultSet row) throws SQLException {
        return RunColumns.read(PackedRow.values(row, sql.packsRows()));
    }
}
