package io.kanban.internal.store;

import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jdbi.v3.core.Handle;

/**
 * An open transaction, as the body of a read or a write sees it. SQLite's group commit runs several callers' bodies in
 * one transaction, one after the other.
 */
public final class Transaction {
    private final TransactionConnection connection;
    private final Dialect dialect;
    private final LongSupplier clock;
    private final EventBuffer eventBuffer;
    private final int format;
    private long lanesStamp;

    /**
     * @param clock the board's time, in epoch milliseconds
     * @param lanesStamp the value of {@code board.lanes_stamp} in this transaction
     * @param format the board's format in this transaction
     */
    public Transaction(
            TransactionConnection connection,
            EventWriter events,
            Dialect dialect,
            LongSupplier clock,
            long lanesStamp,
            int format) {
        this.connection = connection;
        this.dialect = dialect;
        this.clock = clock;
        this.lanesStamp = lanesStamp;
        this.format = format;
        this.eventBuffer = new EventBuffer(events, dialect);
    }

    /**
     * Runs one body. If it throws and {@link TransactionConnection#writes} has not grown meanwhile, it has left no trace, and the
     * transaction may go on with other bodies; otherwise the transaction must be rolled back.
     */
    public <T> T run(Function<Transaction, T> body) {
        boolean succeeded = false;
        try {
            T result = body.apply(this);
            succeeded = true;
            return result;
        } finally {
            eventBuffer.endBody(succeeded);
        }
    }

    /** Writes the events and counters that the bodies left. Returns whether the transaction appended any event. */
    public boolean finish() {
        return eventBuffer.finish();
    }

    public TransactionConnection connection() {
        return connection;
    }

    /** A SqlObject DAO whose statements run in this transaction. Flags are bound as 0 and 1. */
    public <T> T dao(Class<T> type) {
        return connection.daos().get(type);
    }

    /** Fluent Jdbi in this transaction, for SQL that is put together at run time. Do not close it. */
    public Handle handle() {
        return connection.daos().handle();
    }

    public Dialect dialect() {
        return dialect;
    }

    public long now() {
        return clock.getAsLong();
    }

    /**
     * The format of the board, from 1 to {@link Store#FORMAT}, which says what tables and columns it has. It holds for
     * this transaction only, since another process may upgrade the board before the next one.
     */
    public int format() {
        return format;
    }

    public long lanesStamp() {
        return lanesStamp;
    }

    public void lanesChanged(long stamp) {
        lanesStamp = stamp;
    }

    public EventBuffer eventBuffer() {
        return eventBuffer;
    }
}
