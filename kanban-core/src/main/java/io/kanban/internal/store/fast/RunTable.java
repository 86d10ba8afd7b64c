package io.kanban.internal.store.fast;

import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs. Whoever changes a run holds the lock of its task, except to renew its lease.
 *
 * <p>Format 1 lets only a dispatched run hold its task after its outcome. So while a library worker's handler lingers,
 * its run is stored as dispatched by a host that has no dispatcher. Every release then respects the hold, ends it with
 * the lease, and finds the board sound. A {@link RunRow} always has the true values.
 */
public final class RunTable {
    private static final String CHANGING = "holding, outcome, prefetched, reported, ended_at, lease_ms,"
            + " lease_expires_at, exit_code, pid, process, error, overruled";
    private static final String COLUMNS = CHANGING
            + ", id, task_id, number, dispatched, started_at, deadline, token, lane, resources, worker, host, host_id,"
            + " claimer";
    private static final String HANDLER_HOST = "handler on ";
    private static final String SELECT = "SELECT " + COLUMNS + " FROM runs WHERE ";
    private static final String UPDATE = "UPDATE runs SET " + CHANGING.replace(",", " = ?,") + " = ?";

    /** The second term makes SQLite read the small index of holding runs, and never the whole table. */
    public static final String HOLDING = "holding = 1 AND task_id > 0";

    /** Takes the time and this host's id. Only its own host's dispatcher settles a dispatched run that it can see. */
    public static final String LAPSED = HOLDING + " AND lease_expires_at <= ? AND (dispatched = 0 OR host_id <> ?)";

    /** Takes this host's id. */
    static final String WATCHED = HOLDING + " AND process IS NOT NULL AND CASE dispatched WHEN 0 THEN '" + HANDLER_HOST
            + "' || host_id ELSE host_id END = '" + HANDLER_HOST + "' || ?";

    static final String LINGERING = HOLDING + " AND outcome IS NOT NULL";

    private final Sql sql;
    private final Dialect dialect;

    public RunTable(Transaction transaction) {
        sql = transaction.sql();
        dialect = transaction.dialect();
    }

    /** The holding run of each task that has one, by task id. */
    public Map<Long, RunRow> holdingOf(Collection<Long> taskIds) {
        Map<Long, RunRow> byTask = new HashMap<>();
        for (RunRow run : sql.listIn(SELECT + "holding = 1 AND task_id IN (?*)", RunTable::read, taskIds)) {
            byTask.put(run.taskId, run);
        }
        return byTask;
    }

    public List<RunRow> byIds(Collection<Long> ids) {
        return sql.listIn(SELECT + "id IN (?*)", RunTable::read, ids);
    }

    public List<RunRow> lock(Collection<Long> ids) {
        return sql.listIn(SELECT + "id IN (?*) ORDER BY id" + dialect.forUpdate(), RunTable::read, ids);
    }

    /** Locks those that no other transaction holds. */
    public List<RunRow> lockFree(Collection<Long> ids) {
        return sql.listIn(SELECT + "id IN (?*)" + dialect.forUpdateSkipLocked(), RunTable::read, ids);
    }

    /** It waits for no lock, since a long import can hold up any task. Returns the ends of the leases that it renewed. */
    public List<Long> renewDispatched(String hostId, long now) {
        return sql.updateReturning(
                "UPDATE runs SET lease_expires_at = ? + lease_ms WHERE id IN (SELECT id FROM runs WHERE " + HOLDING
                        + " AND dispatched = 1 AND host_id = ?" + dialect.forUpdateSkipLocked()
                        + ") RETURNING lease_expires_at",
                row -> row.getLong(1),
                now,
                hostId);
    }

    public List<RunRow> ofTask(long taskId) {
        return sql.list(SELECT + "task_id = ? ORDER BY number", RunTable::read, taskId);
    }

    public Optional<RunRow> numbered(long taskId, int number) {
        return sql.first(SELECT + "task_id = ? AND number = ?", RunTable::read, taskId, number);
    }

    public List<RunRow> holding() {
        return sql.list(SELECT + HOLDING, RunTable::read);
    }

    public List<RunRow> dispatchedOn(String hostId) {
        return sql.list(SELECT + HOLDING + " AND dispatched = 1 AND host_id = ?", RunTable::read, hostId);
    }

    public List<RunRow> lapsed(long now, String hostId) {
        return sql.list(SELECT + LAPSED, RunTable::read, now, hostId);
    }

    /** Runs that are settled, and whose processes are not yet known to be gone. */
    public List<RunRow> lingering() {
        return sql.list(SELECT + LINGERING, RunTable::read);
    }

    /** The processes on this host whose death frees a claim. */
    public List<String> watchedProcesses(String hostId) {
        return sql.list("SELECT DISTINCT process FROM runs WHERE " + WATCHED, row -> row.getString(1), hostId);
    }

    public List<RunRow> watching(String hostId, String process) {
        return sql.list(SELECT + WATCHED + " AND process = ?", RunTable::read, hostId, process);
    }

    public int holdingInLane(String lane) {
        return (int) sql.number("SELECT count(*) FROM runs WHERE " + HOLDING + " AND lane = ?", lane);
    }

    public int holdingResource(String resource) {
        String uses = NameList.contains("resources");
        return (int)
                sql.number("SELECT count(*) FROM runs WHERE " + HOLDING + " AND " + uses, NameList.needle(resource));
    }

    public Optional<String> logTail(long runId) {
        return sql.first(
                "SELECT log_tail FROM runs WHERE id = ? AND log_tail IS NOT NULL", row -> row.getString(1), runId);
    }

    public void storeLogTail(long runId, String tail) {
        sql.update("UPDATE runs SET log_tail = ? WHERE id = ?", tail, runId);
    }

    public void insert(List<RunRow> runs) {
        sql.insert("INSERT INTO runs (" + COLUMNS + ")", Sql.rows(runs, RunTable::all), "");
    }

    public void update(Collection<RunRow> runs) {
        sql.updateById(UPDATE, Sql.rows(runs, run -> changing(run).toArray()));
        for (RunRow run : runs) {
            boolean lingers = run.handlerLingers();
            if (lingers != run.storedAsLingering) {
                String host = lingers ? HANDLER_HOST + run.hostId : run.hostId;
                sql.update("UPDATE runs SET dispatched = ?, host_id = ? WHERE id = ?", lingers, host, run.id);
                run.storedAsLingering = lingers;
            }
        }
    }

    /** The values of {@link #CHANGING}, then the id. */
    private static List<@Nullable Object> changing(RunRow run) {
        List<@Nullable Object> values = new ArrayList<>(24);
        Collections.addAll(values, run.holding, run.outcome, run.prefetched, run.reported, run.endedAt);
        Collections.addAll(values, run.leaseMillis, run.leaseExpiresAt, run.exitCode, run.pid, run.process, run.error);
        Collections.addAll(values, run.overruled, run.id);
        return values;
    }

    private static @Nullable Object[] all(RunRow run) {
        List<@Nullable Object> values = changing(run);
        Collections.addAll(values, run.taskId, run.number, run.dispatched, run.startedAt, run.deadline, run.token);
        Collections.addAll(values, run.lane, NameList.encode(run.resources), run.worker, run.host, run.hostId);
        values.add(run.claimer);
        return values.toArray();
    }

    private static RunRow read(ResultSet row) throws SQLException {
        RunRow run = new RunRow();
        run.holding = row.getInt(1) != 0;
        run.outcome = row.getString(2);
        run.prefetched = row.getInt(3) != 0;
        run.reported = row.getInt(4) != 0;
        run.endedAt = Sql.nullableLong(row, 5);
        run.leaseMillis = row.getLong(6);
        run.leaseExpiresAt = row.getLong(7);
        run.exitCode = Sql.nullableInt(row, 8);
        run.pid = Sql.nullableLong(row, 9);
        run.process = row.getString(10);
        run.error = row.getString(11);
        run.overruled = row.getInt(12) != 0;
        run.id = row.getLong(13);
        run.taskId = row.getLong(14);
        run.number = row.getInt(15);
        run.dispatched = row.getInt(16) != 0;
        run.startedAt = row.getLong(17);
        run.deadline = Sql.nullableLong(row, 18);
        run.token = row.getString(19);
        run.lane = row.getString(20);
        run.resources = NameList.decode(row.getString(21));
        run.worker = row.getString(22);
        run.host = row.getString(23);
        run.hostId = row.getString(24);
        run.claimer = row.getString(25);
        if (run.dispatched && run.hostId.startsWith(HANDLER_HOST)) {
            run.storedAsLingering = true;
            run.dispatched = false;
            run.hostId = run.hostId.substring(HANDLER_HOST.length());
        }
        return run;
    }
}
