package io.kanban.internal.store.fast;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.ResourceDao;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** Lane settings and resource limits. */
public final class LaneTable {
    private static final String COLUMNS = "name, slot_limit, paused, must_report, max_attempts, backoff_ms, timeout_ms,"
            + " lease_ms, cooling_until, cwd, command";

    private final Transaction transaction;
    private final Sql sql;

    public LaneTable(Transaction transaction) {
        this.transaction = transaction;
        sql = transaction.sql();
    }

    /** Every lane that has settings, and the stamp that goes with exactly these rows. */
    public record Snapshot(long stamp, Map<String, LaneRow> lanes) {}

    public Snapshot readAll() {
        Map<String, LaneRow> lanes = new TreeMap<>();
        List<Long> stamps = sql.list("SELECT " + COLUMNS + ", lanes_stamp FROM board LEFT JOIN lanes ON 1 = 1", row -> {
            if (row.getString(1) != null) {
                lanes.put(row.getString(1), read(row));
            }
            return row.getLong(12);
        });
        return new Snapshot(stamps.get(0), Collections.unmodifiableMap(lanes));
    }

    /** A fresh row to change and {@link #save}, if the lane has settings. */
    public Optional<LaneRow> lock(String name) {
        transaction.dialect().lock("lane " + name);
        return sql.first("SELECT " + COLUMNS + " FROM lanes WHERE name = ?", LaneTable::read, name);
    }

    public void save(LaneRow lane) {
        delete(lane.name);
        sql.update(
                "INSERT INTO lanes (" + COLUMNS + ") VALUES (" + Sql.marks(11) + ")",
                lane.name,
                lane.limit,
                lane.paused,
                lane.mustReport,
                lane.maxAttempts,
                lane.backoffMillis,
                lane.timeoutMillis,
                lane.leaseMillis,
                lane.coolingUntil,
                lane.cwd,
                FlatJson.array(lane.command));
    }

    public void delete(String name) {
        sql.update("DELETE FROM lanes WHERE name = ?", name);
        // Random, not counted: a count could come round again after a rollback or a restore.
        long stamp = ThreadLocalRandom.current().nextLong();
        sql.update("UPDATE board SET lanes_stamp = ?", stamp);
        transaction.lanesChanged(stamp);
    }

    public Optional<Integer> resourceLimit(String name) {
        return sql.first("SELECT slot_limit FROM resources WHERE name = ?", row -> row.getInt(1), name);
    }

    public ResourceDao resources() {
        return sql.dao(ResourceDao.class);
    }

    private static LaneRow read(ResultSet row) throws SQLException {
        LaneRow lane = new LaneRow(row.getString(1));
        lane.limit = Sql.nullableInt(row, 2);
        lane.paused = row.getInt(3) != 0;
        lane.mustReport = row.getInt(4) != 0;
        lane.maxAttempts = Sql.nullableInt(row, 5);
        lane.backoffMillis = Sql.nullableLong(row, 6);
        lane.timeoutMillis = Sql.nullableLong(row, 7);
        lane.leaseMillis = Sql.nullableLong(row, 8);
        lane.coolingUntil = Sql.nullableLong(row, 9);
        lane.cwd = row.getString(10);
        lane.command = FlatJson.readArray(row.getString(11));
        return lane;
    }
}
