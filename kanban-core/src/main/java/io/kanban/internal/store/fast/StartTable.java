package io.kanban.internal.store.fast;

import io.kanban.Rate;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The recent starts of runs under each rate. A limiter's starts are numbered, so a rate of N is kept by looking at a
 * single row: a start must come a whole period after the one that is N before it. The caller holds the limiter's lock.
 */
public final class StartTable {
    private static final String LAST = "SELECT number FROM rate_starts WHERE limiter = ? ORDER BY number DESC LIMIT 1";

    /** A start stays a little longer than it counts, for the hosts whose reading of the clock is behind. */
    private static final long SPARE_MILLIS = 2_000;

    private final Transaction transaction;
    private final Sql sql;

    public StartTable(Transaction transaction) {
        this.transaction = transaction;
        sql = Sql.of(transaction);
    }

    /** The time of the start that came this many before the newest, unless it is too old to be stored. */
    public Optional<Long> beforeNewest(String limiter, int back) {
        return sql.first(
                "SELECT started_at FROM rate_starts WHERE limiter = ? AND number = (" + LAST + ") - ?",
                row -> row.getLong(1),
                limiter,
                limiter,
                back);
    }

    public void add(String limiter, Rate rate, int starts, long now) {
        long last = sql.number(LAST, limiter);
        List<@Nullable Object[]> rows = new ArrayList<>(starts);
        for (int i = 1; i <= starts; i++) {
            rows.add(Sql.row(limiter, last + i, now, now + rate.period().toMillis()));
        }
        sql.insert("INSERT INTO rate_starts (limiter, number, started_at, expires_at)", rows, "");
    }

    /** After the clock was set back, treats the starts that lie in the future as if they had happened now. */
    public void pullBack(String limiter, Rate rate, long now) {
        sql.send(
                "UPDATE rate_starts SET started_at = ?, expires_at = ? WHERE limiter = ? AND started_at > ?",
                now,
                now + rate.period().toMillis(),
                limiter,
                now);
    }

    /** Removes old starts of any limiter, and more than were just added, so that the table stays small. */
    public void prune(long now, int added) {
        sql.send(
                "DELETE FROM rate_starts WHERE (limiter, number) IN (SELECT limiter, number FROM rate_starts"
                        + " WHERE expires_at < ? ORDER BY expires_at LIMIT " + 4L * Integer.highestOneBit(added)
                        + transaction.dialect().forUpdateSkipLocked() + ")",
                now - SPARE_MILLIS);
    }
}
