package io.kanban.internal.store;

import io.kanban.internal.model.LaneRow;
import java.sql.ResultSet;
import java.sql.SQLException;

/** How a {@link LaneRow} is read from the columns of {@code lanes}. */
public final class LaneColumns {
    public static final String ALL = "name, slot_limit, paused, must_report, max_attempts, backoff_ms, timeout_ms,"
            + " lease_ms, cooling_until, cwd, command";

    private LaneColumns() {}

    public static LaneRow read(ResultSet row) throws SQLException {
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
        return lane;
    }
}
