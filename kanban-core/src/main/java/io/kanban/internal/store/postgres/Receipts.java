package io.kanban.internal.store.postgres;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Finds out whether a commit happened when the connection was lost before the answer came. Each write stores a serial
 * number in a row that it alone is using, and we can look for that afterwards. The transaction id would not do, because
 * the server reuses ids after a crash or a failover.
 */
final class Receipts {
    static final Duration KEPT = Duration.ofDays(7);

    private static final String SIGN = "INSERT INTO receipts (writer, committed, abandoned, used_at)"
            + " VALUES (?, ?, 0, now()) ON CONFLICT (writer) DO UPDATE SET committed = excluded.committed, used_at = now()";

    /**
     * Waits for a commit in progress. If the write has not reached the server yet, it will fail the table's CHECK when
     * it does.
     */
    private static final String SETTLE = "INSERT INTO receipts (writer, committed, abandoned, used_at)"
            + " VALUES (?, 0, ?, now()) ON CONFLICT (writer) DO UPDATE SET used_at = now(),"
            + " abandoned = CASE receipts.committed WHEN excluded.abandoned THEN 0 ELSE excluded.abandoned END"
            + " RETURNING committed";

    private static final String PRUNE = "DELETE FROM receipts WHERE writer IN (SELECT writer FROM receipts"
            + " WHERE writer = ANY (?::bigint[]) OR used_at < now() - ? * interval '1 day' FOR UPDATE SKIP LOCKED)";

    private final Deque<Receipt> free = new ConcurrentLinkedDeque<>();

    static final class Receipt {
        private final long writer = new SecureRandom().nextLong();
        private long serial;
    }

    /** Adds a receipt to the transaction, which must commit next. */
    Receipt sign(StatementPipeline sql) {
        Receipt receipt = Objects.requireNonNullElseGet(free.poll(), Receipt::new);
        sql.later(SIGN, receipt.writer, ++receipt.serial);
        return receipt;
    }

    /** For a receipt whose transaction is known to have ended. */
    void reuse(Receipt receipt) {
        free.push(receipt);
    }

    /** Whether the receipt's transaction committed. If it did not, committing this check ensures that it never will. */
    static boolean settle(StatementPipeline sql, Receipt receipt) {
        return sql.number(SETTLE, receipt.writer, receipt.serial) == receipt.serial;
    }

    boolean anyToRemove() {
        return !free.isEmpty();
    }

    /** Removes this process's rows, and those that killed processes left long ago. */
    void remove(StatementPipeline sql) {
        List<String> writers = new ArrayList<>();
        for (Receipt receipt = free.poll(); receipt != null; receipt = free.poll()) {
            writers.add(Long.toString(receipt.writer));
        }
        sql.later(PRUNE, "{" + String.join(",", writers) + "}", KEPT.toDays());
    }
}
