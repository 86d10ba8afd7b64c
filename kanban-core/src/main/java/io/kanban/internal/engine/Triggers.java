package io.kanban.internal.engine;

import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.hooks.HookMatcher;
import io.kanban.internal.engine.schedules.BatchTrimmer;
import io.kanban.internal.engine.schedules.FiringQueue;
import io.kanban.internal.engine.schedules.ScheduleFirer;
import io.kanban.internal.engine.triggers.TickerWork;
import java.util.List;

/** The one list of what the ticker does. */
final class Triggers {
    private Triggers() {}

    /** Work that appends events comes before work that reads them, so that one tick does both. */
    static List<TickerWork> dueWork(Engine engine) {
        return List.of(
                new WorkerChecks(), new ScheduleFirer(), new FiringQueue(), hookMatcher(engine), new BatchTrimmer());
    }

    static HookMatcher hookMatcher(Engine engine) {
        return new HookMatcher(engine, new TasksFacet(engine)::log);
    }
}
