package io.kanban.internal.store;

import io.kanban.InvalidInputException;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Wakeups;
import java.sql.Connection;
import java.util.function.Function;

/**
 * A database that holds a board. It is thread-safe, and an interrupt never breaks a transaction. Callers see database
 * errors as {@link io.kanban.KanbanException}s, and an exception from their own body as it was thrown.
 */
public interface Store extends AutoCloseable {
    /** The newest format, which new boards get. This release also works on every earlier one. */
    int FORMAT = 2;

    /** Runs the body on one snapshot. It takes no write lock. */
    <T> T read(Function<Transaction, T> body);

    /**
     * The one door for writes: the body, through {@link Transaction#run}, then {@link Transaction#finish}, then the
     * commit. It returns only once the data is synced, and wakes waiters if an event was appended.
     *
     * <p>A body has no effect outside its transaction, because it may be run again, and on another thread.
     */
    <T> T write(Function<Transaction, T> body);

    /**
     * Like {@link #write}, for a body that may change the board's format. No other write overlaps it or shares its
     * transaction, so none goes on in the belief that the board has the old format.
     */
    <T> T migrate(Function<Migration, T> body);

    /** Joins the transaction that the caller has open on this connection. */
    default JoinedTransaction join(Connection connection) {
        throw new InvalidInputException(
                "invalid_input",
                "a file board cannot take part in your transaction",
                "Use an Outbox, or put the board in your PostgreSQL database.");
    }

    /** Says how to take in what callers have committed. A read or a write that finds any runs it first. */
    default void onArrivals(Runnable intake) {}

    default FlowStatements flowStatements() {
        return FlowStatements.NONE;
    }

    /** False if the board's server is a standby, or has been made read-only. */
    default boolean takesWrites() {
        return true;
    }

    /** See {@link io.kanban.internal.spi.BoardInternals#mostConnections}. */
    default int mostConnections() {
        return Integer.MAX_VALUE;
    }

    /** What the store was opened with. */
    OpenSettings settings();

    BoardLocation boardLocation();

    Wakeups wakeups();

    @Override
    void close();
}
