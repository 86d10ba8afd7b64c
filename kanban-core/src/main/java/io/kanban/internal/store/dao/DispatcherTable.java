package io.kanban.internal.store.dao;

import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each host's dispatcher last said about itself. */
public final class DispatcherTable {
    private static final String COLUMNS =
            "host_id, host, process, workers, lanes, batch, started_at, last_pass_at, problem";

    private final Sql sql;

    public DispatcherTable(Transaction transaction) {
        sql = transaction.sql();
    }

    public record Row(
            String hostId,
            String host,
            String process,
            int workers,
            List<String> lanes,
            @Nullable String batch,
            long startedAt,
            long lastPassAt,
            @Nullable String problem) {}

    public List<Row> all() {
        return sql.list(
                "SELECT " + COLUMNS + " FROM dispatchers ORDER BY host, host_id",
                row -> new Row(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getInt(4),
                        NameList.decode(row.getString(5)),
                        row.getString(6),
                        row.getLong(7),
                        row.getLong(8),
                        row.getString(9)));
    }

    public void save(Row row) {
        sql.update("DELETE FROM dispatchers WHERE host_id = ?", row.hostId());
        sql.update(
                "INSERT INTO dispatchers (" + COLUMNS + ") VALUES (" + Sql.marks(9) + ")",
                row.hostId(),
                row.host(),
                row.process(),
                row.workers(),
                NameList.encode(row.lanes()),
                row.batch(),
                row.startedAt(),
                row.lastPassAt(),
                row.problem());
    }

    /** Leaves a successor's row alone. */
    public void delete(String hostId, String process) {
        sql.update("DELETE FROM dispatchers WHERE host_id = ? AND process = ?", hostId, process);
    }

    /** Forgets the dispatchers of hosts that are gone. One that returns announces itself again. */
    public int deleteSilentSince(long time) {
        return sql.update("DELETE FROM dispatchers WHERE last_pass_at <= ?", time);
    }
}
