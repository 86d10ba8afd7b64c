package io.kanban.internal.engine.triggers;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import java.util.OptionalLong;

/**
 * One kind of work that the ticker does, such as firing schedules. Any number of processes do it at once, so it keeps
 * all its state on the board. It is never called on a board of format 1.
 */
public interface DueWork {
    long NOW = 0;

    /** Only a change to the board can make the work due. */
    long NEVER = Long.MAX_VALUE;

    /**
     * The board's time at which a {@link #step} is next worthwhile. It is empty if the board does not use this kind of
     * work at all, which lets the ticker look less often. It is asked often, so it should be one indexed statement.
     */
    OptionalLong dueAt(ReadContext context);

    /** Runs before each {@link #step}, outside any transaction, for work that is too slow to do under the write lock. */
    default void prepare() {}

    /**
     * Does a bounded part of what is due. Another process may have done it since {@link #dueAt} was asked, so it must
     * lock and read again.
     *
     * @return whether it left something for the next step
     */
    boolean step(WriteContext write);
}
