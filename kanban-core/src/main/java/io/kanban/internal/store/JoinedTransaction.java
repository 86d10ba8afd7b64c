package io.kanban.internal.store;

import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.model.TaskRow;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** A transaction that belongs to the caller. What is written here must come with an {@link Arrival}, and no event. */
public interface JoinedTransaction {
    /** The board's format when it was last seen. */
    int knownFormat();

    /** A transaction that has the last known lane settings and format, and must run no statement. */
    Transaction asLastSeen();

    /**
     * Stores the task in a single statement, under a new id in place of its own. Empty if the case is not the simple one,
     * and nothing was done: the key is long or taken, the lane settings or the format have changed, or a taken key would
     * have spoiled the transaction.
     */
    OptionalLong tryInsert(ArrivingTask task, long lanesStamp);

    /** Runs the body on the caller's connection. If it throws, its changes are undone, and the caller's are kept. */
    <T> T run(Function<Transaction, T> body);

    /** Inside {@link #run}: inserts the rows, and returns those that were left out because their keys are taken. */
    List<TaskRow> insertUnlessTaken(Transaction transaction, List<TaskRow> tasks);

    /** Inside {@link #run}: stores the arrivals, and has the board's waiters woken at the commit. */
    void announce(List<Arrival> arrivals);
}
