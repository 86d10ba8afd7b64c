package io.kanban.internal.store.fast;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.LaneColumns;
import io.kanban.internal.store.Transaction;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the lane settings that a claim has to respect. */
public final class LaneTable {

    private final Sql sql;
    private final int format;

    public LaneTable(Transaction transaction) {

        sql = Sql.of(transaction);
        format = transaction.format();
    }

    /** Every lane that has settings, and the stamp that goes with exactly these rows. */
    public record Snapshot(long stamp, Map<String, LaneRow> lanes) {}

    public Snapshot readAll() {
        Map<String, LaneRow> lanes = new TreeMap<>();
        List<Long> stamps = sql.list(
                "SELECT " + LaneColumns.of(format) + ", lanes_stamp FROM board LEFT JOIN lanes ON 1 = 1", row -> {
                    if (row.getString("name") != null) {
                        lanes.put(row.getString("name"), LaneColumns.read(row, format));
                    }
                    return row.getLong("lanes_stamp");
                });
        return new Snapshot(stamps.get(0), Collections.unmodifiableMap(lanes));
    }
}
