package io.kanban.internal.engine.triggers;

import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.WriteContext;

/** Work for the ticker, each turn of which is one transaction. */
public interface DueWork extends TickerWork {
    /** Runs before each {@link #step}, outside any transaction, for work that is too slow to do under the write lock. */
    default void prepare() {}

    /**
     * Does a bounded part of what is due. Another process may have done it since {@link #dueAt} was asked, so it must
     * lock and read again.
     *
     * @return whether it left something for the next step
     */
    boolean step(WriteContext write);

    @Override
    default boolean turn(Engine engine) {
        prepare();
        return engine.write(write -> write.transaction.format() >= FORMAT && step(write));
    }
}
