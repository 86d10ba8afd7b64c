package io.kanban.internal.store.fast;

import io.kanban.internal.store.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * What sending a signal reads and writes. Somebody is waiting for the task to go on, so there is one question, and the
 * writes travel with the commit. The caller holds the task's lock.
 */
public final class SignalTable {
    private static final String PENDING = " WHERE task_id = ? AND run = ? AND state = 'pending' AND signal = ?";

    private final Sql sql;

    /** Whether a task has a signal already, and whether its run has a pending wait for it. */
    public record Standing(boolean sent, boolean awaited) {}

    public SignalTable(Transaction transaction) {
        sql = Sql.of(transaction);
    }

    public Standing standing(long task, int run, String name) {
        return sql.list(
                        "SELECT (SELECT count(*) FROM flow_signals WHERE task_id = ? AND name = ?),"
                                + " (SELECT count(*) FROM flow_waits" + PENDING + ")",
                        row -> new Standing(row.getLong(1) > 0, row.getLong(2) > 0),
                        task,
                        name,
                        task,
                        run,
                        name)
                .get(0);
    }

    public void insert(long task, String name, String sender, long now, @Nullable String payload) {
        sql.send(
                "INSERT INTO flow_signals (task_id, name, sender, sent_at, payload) VALUES (?, ?, ?, ?, ?)",
                task,
                name,
                sender,
                now,
                payload);
    }

    /** Answers the waits for a signal that is sent now, which spares the next run a write. It leaves any that timed out. */
    public void answerWaits(long task, int run, String name, long now) {
        sql.send(
                "UPDATE flow_waits SET state = 'ok'" + PENDING + " AND (timeout_at IS NULL OR timeout_at >= ?)",
                task,
                run,
                name,
                now);
    }
}
