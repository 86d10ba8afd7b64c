package io.kanban.internal.store;

import io.kanban.internal.model.LaneRow;
import java.sql.ResultSet;
import java.sql.SQLException;

/** How a {@link LaneRow} is read from the columns of {@code lanes}. */
public final class LaneColumns {
    public static final String ALL = "name, slot_limit, paused, must_report, max_attempts, backoff_ms, timeout_ms,"
            + " lease_ms, cooling_until, cwd, command";

    /** The columns that format 2 added. */
    private static final String SINCE_TWO = ", workspace, setup, copy, commit_work, verify, review, env,"
            + " paused_until, rate_runs, rate_period_ms, max_backoff_ms, backoff_policy";

    private LaneColumns() {}

    /** The columns that {@link #read} needs on a board of this format. */
    public static String of(int format) {
        return format < 2 ? ALL : ALL + SINCE_TWO;
    }

    public static LaneRow read(ResultSet row, int format) throws SQLException {
        LaneRow lane = new LaneRow(row.getString("name"));
        lane.limit = ColumnValues.nullableInt(row, "slot_limit");
        lane.paused = ColumnValues.flag(row, "paused");
        lane.mustReport = ColumnValues.flag(row, "must_report");
        lane.maxAttempts = ColumnValues.nullableInt(row, "max_attempts");
        lane.backoffMillis = ColumnValues.nullableLong(row, "backoff_ms");
        lane.timeoutMillis = ColumnValues.nullableLong(row, "timeout_ms");
        lane.leaseMillis = ColumnValues.nullableLong(row, "lease_ms");
        lane.coolingUntil = ColumnValues.nullableLong(row, "cooling_until");
        lane.cwd = row.getString("cwd");
        lane.command = FlatJson.readArray(row.getString("command"));
        if (format >= 2) {
            lane.pausedUntil = ColumnValues.nullableLong(row, "paused_until");
            lane.rate = ResourceColumns.rate(row);
            lane.maxBackoffMillis = ColumnValues.nullableLong(row, "max_backoff_ms");
            lane.backoffPolicy = row.getString("backoff_policy");
            lane.workspace = row.getString("workspace");
            lane.setup = row.getString("setup");
            lane.copy = NameList.decode(row.getString("copy"));
            lane.commit = ColumnValues.flag(row, "commit_work");
            lane.verify = row.getString("verify");
            lane.review = ColumnValues.flag(row, "review");
            lane.env = ColumnValues.variables(row.getString("env"));
        }
        return lane;
    }
}
