package io.kanban;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds work inside a database transaction of the caller's, so that it happens if that commits, and not otherwise. {@link
 * Tasks#within} gives one for a board in the same PostgreSQL database, and {@link Outbox#within} for any other board.
 *
 * <p>It uses only the caller's connection. It never commits, rolls back or closes it, and never retries. Where the board
 * refuses a call, as for an unknown parent, the transaction stays usable.
 */
public interface TransactionalTasks {
    /**
     * Creates a task. If its key exists, that task is returned unchanged. If another open transaction has used the key,
     * the call waits for that one to end.
     *
     * <p>There are two cases in which the task cannot be read: it went into an outbox, or its key belongs to a task that
     * is newer than this transaction's snapshot. The result then gives {@link Task#key()}, in the second case {@link
     * CreatedTask#created()} too, and its other methods throw a {@link ConflictException}.
     */
    CreatedTask create(NewTask task);

    /** Creates all of the tasks or none. They may name each other's keys as parents, in any order. */
    List<CreatedTask> createAll(List<NewTask> tasks);

    /**
     * Sends a signal to the task with this key, or with this id if the text is all digits. It may be a task that this
     * transaction has created. A task that has ended by the time of the commit ignores the signal.
     */
    void signal(String idOrKey, String name, @Nullable String payload);

    /** Like {@link #signal(String, String, String)}, for the task with this id. */
    default void signal(long id, String name, @Nullable String payload) {
        signal(Long.toString(id), name, payload);
    }
}
