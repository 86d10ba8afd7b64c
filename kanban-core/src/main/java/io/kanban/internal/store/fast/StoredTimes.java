package io.kanban.internal.store.fast;

import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.RunColumns;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The stored times that a claim looks at: when the next wait ends, and which leases and back-offs have gone wrong because the clock was set back or the board was locked for long. */
public final class StoredTimes {
    /** A holding run that is not for this host's dispatcher to settle. Takes this host's id. */
    private static final String CAN_LAPSE = RunColumns.HOLDING + " AND (dispatched = 0 OR host_id <> ?)";

    private final Sql sql;
    private final HoldingRuns conditions;

    public StoredTimes(Transaction transaction) {
        sql = Sql.of(transaction);
        conditions = HoldingRuns.of(transaction.format());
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

    /** When the next start time or back-off ends, or the next lease that this host may settle; if any does. */
    public Optional<Long> nextDeadline(String hostId) {
        return sql.first(
                        "SELECT (SELECT min(ready_at) FROM tasks WHERE status = 'todo' AND ready_at IS NOT NULL),"
                                + " (SELECT lease_expires_at FROM runs WHERE " + conditions.canLapse
                                + " ORDER BY lease_expires_at LIMIT 1)",
                        row -> Math.min(orNever(row, 1), orNever(row, 2)),
                        hostId)
                .filter(at -> at != Long.MAX_VALUE);
    }

    /** Writes the times that {@link RunTable#update} leaves alone. */
    public void updateStartAndDeadline(RunRow run) {
        sql.update("UPDATE runs SET started_at = ?, deadline = ? WHERE id = ?", run.startedAt, run.deadline, run.id);
    }

    private static long orNever(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(Sql.nullableLong(row, column), Long.MAX_VALUE);
    }
}
