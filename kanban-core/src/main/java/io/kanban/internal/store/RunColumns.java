package io.kanban.internal.store;

import io.kanban.internal.model.RunRow;
import java.util.Arrays;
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
    public static @Nullable Object[] changing(RunRow run) {
        return new @Nullable Object[] {
            run.holding,
            run.outcome,
            run.prefetched,
            run.reported,
            run.endedAt,
            run.leaseMillis,
            run.leaseExpiresAt,
            run.exitCode,
            run.pid,
            run.process,
            run.error,
            run.overruled,
            run.id
        };
    }

    /** The values of {@link #ALL}. */
    public static @Nullable Object[] all(RunRow run) {
        @Nullable Object[] changing = changing(run);
        @Nullable
        Object[] fixed = {
            run.taskId,
            run.number,
            run.dispatched,
            run.startedAt,
            run.deadline,
            run.token,
            run.lane,
            NameList.encode(run.resources),
            run.worker,
            run.host,
            run.hostId,
            run.claimer
        };
        @Nullable Object[] values = Arrays.copyOf(changing, changing.length + fixed.length);
        System.arraycopy(fixed, 0, values, changing.length, fixed.length);
        return values;
    }

    /** Reads the values of {@link #ALL}. */
    public static RunRow read(RowValues row) {
        RunRow run = new RunRow();
        run.holding = row.flag();
        run.storedAsHolding = run.holding;
        run.outcome = row.nullableText();
        run.prefetched = row.flag();
        run.reported = row.flag();
        run.endedAt = row.nullableNumber();
        run.leaseMillis = row.number();
        run.leaseExpiresAt = row.number();
        run.exitCode = row.nullableWhole();
        run.pid = row.nullableNumber();
        run.process = row.nullableText();
        run.error = row.nullableText();
        run.overruled = row.flag();
        run.id = row.number();
        run.taskId = row.number();
        run.number = row.whole();
        run.dispatched = row.flag();
        run.startedAt = row.number();
        run.deadline = row.nullableNumber();
        run.token = row.text();
        run.lane = row.text();
        run.resources = NameList.decode(row.nullableText());
        run.worker = row.text();
        run.host = row.text();
        run.hostId = row.text();
        run.claimer = row.nullableText();
        if (run.dispatched && run.hostId.startsWith(HANDLER_HOST)) {
            run.storedAsLingering = true;
            run.dispatched = false;
            run.hostId = run.hostId.substring(HANDLER_HOST.length());
        }
        return run;
    }
}
