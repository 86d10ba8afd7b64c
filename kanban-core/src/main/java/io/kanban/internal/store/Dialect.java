package io.kanban.internal.store;

/**
 * What SQLite and PostgreSQL do differently inside a transaction: locks, new ids, and when events become visible.
 * SQLite runs one writer at a time, so its locks do nothing.
 */
public interface Dialect {
    /** Whether write transactions overlap, so that what is decided on must first be locked. */
    boolean writersOverlap();

    /** Ends a SELECT whose rows the transaction may change; with a leading space, or empty. */
    String forUpdate();

    /** Like {@link #forUpdate}, passing over rows that others hold. */
    String forUpdateSkipLocked();

    /** What follows FROM to find the tasks whose keys are {@code ?*}. A key may come twice there. */
    default String tasksByKeys() {
        return "tasks WHERE key IN (?*)";
    }

    /** Waits for a lock with this name on this board, which is held until the transaction ends. */
    void lock(String name);

    /** Takes that lock if it is free, and returns whether this transaction holds it. */
    default boolean tryLock(String name) {
        return true;
    }

    /** Fresh, growing ids. The caller inserts their rows before it asks for more. */
    long[] nextIds(IdKind kind, int count);

    /** Which row of each counter this transaction adds to, so that unrelated writers do not meet. */
    int counterShard();

    /** Runs before a transaction inserts its first event. */
    void beforeEvents();

    /** The highest event id such that no event at or below it can still appear, as seen by this transaction. */
    long eventHorizon();

    /**
     * Call it with the task locked, before its run is ended in any way but its own success. If the run's worker has just
     * completed it in a transaction of its own, the write starts again once that has been taken in.
     */
    default void yieldToArrivedCompletion(long taskId) {}

    /** Makes the rest of a read use indexes as a write does, whatever the statistics say. */
    default void insistOnIndexes() {}

    /** Makes every other writer wait until this transaction ends. */
    default void excludeWriters() {}

    /** For after rows were inserted with ids from elsewhere: new ids will exceed them, and the floors. */
    default void continueAfterStoredIds() {}

    enum IdKind {
        TASK,
        RUN
    }
}
