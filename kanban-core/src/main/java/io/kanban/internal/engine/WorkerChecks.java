package io.kanban.internal.engine;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.triggers.DueWork;
import io.kanban.internal.engine.workers.SilentWorkers;
import io.kanban.internal.store.fast.TickerSnapshot;
import java.util.OptionalLong;

/** Has the ticker check on silent workers. Claims do that too, but a dispatcher or a worker that is busy makes none. */
final class WorkerChecks implements DueWork {
    @Override
    public OptionalLong dueAt(ReadContext context, TickerSnapshot snapshot) {
        return snapshot.workerCheckAt();
    }

    @Override
    public boolean step(WriteContext write) {
        SilentWorkers.check(write);
        return false;
    }
}
