package io.kanban.internal.store.fast;

import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import java.util.List;
import java.util.Map;

/** Finds and moves the times that a locked board or a clock step has made wrong. */
public final class StoredTimes {
    /** Takes this host's id. */
    private static final String CAN_LAPSE = RunTable.HOLDING + " AND (dispatched = 0 OR host_id <> ?)";

    private final Sql sql;

    public StoredTimes(Transaction transaction) {
        sql = transaction.sql();
    }

    /** The tasks in a back-off or a deferral that were last changed after this time. */
    public List<Long> tasksPausedAfter(long time) {
        return sql.list(
                "SELECT id FROM tasks WHERE retry_at > ? AND updated_at > ?", row -> row.getLong(1), time, time);
    }

    /** The tasks whose runs can lapse, and were started or renewed after this time. */
    public List<Long> tasksHeldAfter(long time, String hostId) {
        return sql.list(
                "SELECT task_id FROM runs WHERE " + CAN_LAPSE
                        + " AND (lease_expires_at - lease_ms > ? OR (dispatched = 0 AND started_at > ?))",
                row -> row.getLong(1),
                hostId,
                time,
                time);
    }

    /** For each lease that was good at {@code from} and is over half spent at {@code to}: its run's id and its task's. */
    public List<Map.Entry<Long, Long>> leasesSpentBetween(long from, long to, String hostId) {
        return sql.list(
                "SELECT id, task_id FROM runs WHERE " + CAN_LAPSE
                        + " AND lease_expires_at > ? AND lease_expires_at - lease_ms / 2 < ?",
                row -> Map.entry(row.getLong(1), row.getLong(2)),
                hostId,
                from,
                to);
    }

    /** Writes the times that {@link RunTable#update} leaves alone. */
    public void updateStartAndDeadline(RunRow run) {
        sql.update("UPDATE runs SET started_at = ?, deadline = ? WHERE id = ?", run.startedAt, run.deadline, run.id);
    }
}
