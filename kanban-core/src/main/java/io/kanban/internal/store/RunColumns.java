package io.kanban.internal.store;

import io.kanban.internal.model.RunRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link RunRow} maps to the columns of {@code runs}.
 *
 * <p>One case is not stored as it is. A library worker's handler may still be running after its run has been settled,
 * and the run must hold its task until the handler returns. Format 1 allows that only for a dispatched run, so such a
 * run is stored as dispatched by a made-up host, {@link #HANDLER_HOST} plus the real one. Every release then respects
 * the hold, ends it when the lease ends, and finds the board sound. A {@link RunRow} always has the true values.
 */
public final class RunColumns {
    public static final String CHANGING = "holding, outcome, prefetched, reported, ended_at, lease_ms,"
            + " lease_expires_at, exit_code, pid, process, error, overruled";
    public static final String ALL = CHANGING
            + ", id, task_id, number, dispatched, started_at, deadline, token, lane, resources, worker, host, host_id,"
            + " claimer";
    public static final String HANDLER_HOST = "handler on ";
    public static final String SELECT = "SELECT " + ALL + " FROM runs WHERE ";

    /** The condition for a run that holds its task. Its second term makes SQLite use the small index of those runs. */
    public static final String HOLDING = "holding = 1 AND task_id > 0";

    private RunColumns() {}

    /** The values of {@link #CHANGING}, then the id. */
    public static List<@Nullable Object> changing(RunRow run) {
        List<@Nullable Object> values = new ArrayList<>(24);
        Collections.addAll(values, run.holding, run.outcome, run.prefetched, run.reported, run.endedAt);
        Collections.addAll(values, run.leaseMillis, run.leaseExpiresAt, run.exitCode, run.pid, run.process, run.error);
        Collections.addAll(values, run.overruled, run.id);
        return values;
    }

    /** The values of {@link #ALL}. */
    public static @Nullable Object[] all(RunRow run) {
        List<@Nullable Object> values = changing(run);
        Collections.addAll(values, run.taskId, run.number, run.dispatched, run.startedAt, run.deadline, run.token);
        Collections.addAll(values, run.lane, NameList.encode(run.resources), run.worker, run.host, run.hostId);
        values.add(run.claimer);
        return values.toArray();
    }

    public static RunRow read(ResultSet row) throws SQLException {
        RunRow run = new RunRow();
        run.holding = ColumnValues.flag(row, "holding");
        run.storedAsHolding = run.holding;
        run.outcome = row.getString("outcome");
        run.prefetched = ColumnValues.flag(row, "prefetched");
        run.reported = ColumnValues.flag(row, "reported");
        run.endedAt = ColumnValues.nullableLong(row, "ended_at");
        run.leaseMillis = row.getLong("lease_ms");
        run.leaseExpiresAt = row.getLong("lease_expires_at");
        run.exitCode = ColumnValues.nullableInt(row, "exit_code");
        run.pid = ColumnValues.nullableLong(row, "pid");
        run.process = row.getString("process");
        run.error = row.getString("error");
        run.overruled = ColumnValues.flag(row, "overruled");
        run.id = row.getLong("id");
        run.taskId = row.getLong("task_id");
        run.number = row.getInt("number");
        run.dispatched = ColumnValues.flag(row, "dispatched");
        run.startedAt = row.getLong("started_at");
        run.deadline = ColumnValues.nullableLong(row, "deadline");
        run.token = row.getString("token");
        run.lane = row.getString("lane");
        run.resources = NameList.decode(row.getString("resources"));
        run.worker = row.getString("worker");
        run.host = row.getString("host");
        run.hostId = row.getString("host_id");
        run.claimer = row.getString("claimer");
        if (run.dispatched && run.hostId.startsWith(HANDLER_HOST)) {
            run.storedAsLingering = true;
            run.dispatched = false;
            run.hostId = run.hostId.substring(HANDLER_HOST.length());
        }
        return run;
    }
}
