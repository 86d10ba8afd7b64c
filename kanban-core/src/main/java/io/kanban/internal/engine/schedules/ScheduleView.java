package io.kanban.internal.engine.schedules;

import io.kanban.Firing;
import io.kanban.NewSchedule;
import io.kanban.Schedule;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.cron.Timing;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.StoredSchedule;
import io.kanban.internal.text.Required;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A schedule as callers see it. */
record ScheduleView(
        String name,
        NewSchedule definition,
        Timing timing,
        boolean paused,
        Optional<Instant> nextAt,
        Optional<Firing> lastFiring,
        Optional<String> lastSkip,
        long queued)
        implements Schedule {
    static Schedule of(ReadContext context, StoredSchedule schedule) {
        ScheduleRow row = schedule.row();
        FiringDao firings = context.transaction.dao(FiringDao.class);
        boolean hasFired = row.firingCount > 0;
        return new ScheduleView(
                row.name,
                schedule.definition(),
                schedule.timing(),
                row.paused,
                row.paused ? Optional.empty() : schedule.timing().next(Instant.ofEpochMilli(row.handledUntil)),
                (hasFired ? firings.latest(row.name) : Optional.<Long>empty())
                        .map(Instant::ofEpochMilli)
                        .map(at -> new FiringWriter.FiringView(FiringName.batch(row.name, at), at, false)),
                Optional.ofNullable(row.lastSkip),
                hasFired ? firings.countQueued(FiringName.lowest(row.name), FiringName.highest(row.name)) : 0);
    }

    @Override
    public List<Instant> instantsAfter(Instant time, int count) {
        Required.argument("time", time);
        return timing.upcoming(time, count);
    }

    @Override
    public String toString() {
        return "schedule " + name; // The task's variables may hold secrets.
    }
}
