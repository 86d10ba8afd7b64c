package io.kanban.internal.store;

import io.kanban.Rate;
import io.kanban.internal.model.ResourceRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a {@link ResourceRow} is read from the columns of {@code resources}. */
public final class ResourceColumns {
    private ResourceColumns() {}

    /** The columns that {@link #read} needs on a board of this format. */
    public static String of(int format) {
        return format < 2 ? "name, slot_limit" : "name, slot_limit, rate_runs, rate_period_ms, prefix, ordered";
    }

    public static ResourceRow read(ResultSet row, int format) throws SQLException {
        ResourceRow resource = new ResourceRow(row.getString("name"));
        resource.limit = row.getInt("slot_limit");
        if (format >= 2) {
            resource.rate = rate(row);
            resource.prefix = ColumnValues.flag(row, "prefix");
            resource.ordered = ColumnValues.flag(row, "ordered");
        }
        return resource;
    }

    /** Lanes store their rates in the same two columns. */
    static @Nullable Rate rate(ResultSet row) throws SQLException {
        int runs = row.getInt("rate_runs");
        return runs == 0 ? null : Rate.of(runs, Duration.ofMillis(row.getLong("rate_period_ms")));
    }
}
