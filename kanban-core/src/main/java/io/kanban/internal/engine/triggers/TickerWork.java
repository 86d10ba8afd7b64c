package io.kanban.internal.engine.triggers;

import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.fast.TickerSnapshot;
import java.util.OptionalLong;

/**
 * One kind of work that the ticker does, such as firing schedules. Any number of processes do it at once, so it keeps
 * all its state on the board. Most kinds are a {@link DueWork}.
 */
public interface TickerWork {
    /** The first format that has anything for the ticker to do. */
    int FORMAT = 2;

    long NOW = 0;

    /** Only a change to the board can make the work due. */
    long NEVER = Long.MAX_VALUE;

    /**
     * The board's time at which a {@link #turn} is next worthwhile. It is empty if the board does not use this kind of
     * work at all, which lets the ticker look less often. It is asked often, so the snapshot should mostly do. It
     * is never asked of a board that is older than {@link #FORMAT}.
     */
    OptionalLong dueAt(ReadContext context, TickerSnapshot snapshot);

    /** Does a bounded part of what is due, and returns whether it left something for the next turn. */
    boolean turn(Engine engine);
}
