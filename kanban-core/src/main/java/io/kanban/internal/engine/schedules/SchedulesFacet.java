package io.kanban.internal.engine.schedules;

import io.kanban.Backfill;
import io.kanban.ConflictException;
import io.kanban.Event;
import io.kanban.Firing;
import io.kanban.NewSchedule;
import io.kanban.NotFoundException;
import io.kanban.Schedule;
import io.kanban.Schedules;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.cron.Timing;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.dao.EventDao;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.ScheduleDao;
import io.kanban.internal.store.schedules.StoredSchedule;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The use cases of {@link Schedules}. */
public final class SchedulesFacet implements Schedules {
    private static final int FORMAT = 2;
    private static final int MOST_LISTED = 1_000;

    private final Engine engine;

    private record BackfillView(List<Firing> firings, long existing, long remaining) implements Backfill {}

    public SchedulesFacet(Engine engine) {
        this.engine = engine;
    }

    @Override
    public Schedule set(String name, NewSchedule definition) {
        Required.argument("name", name);
        Required.argument("definition", definition);
        ScheduleDefinition.name(name);
        return engine.write(write -> {
            write.requireFormat(FORMAT, "a schedule");
            ScheduleFirer.lock(write);
            return ScheduleView.of(write, new ScheduleEditor(write).set(name, definition));
        });
    }

    @Override
    public Schedule get(String name) {
        Required.argument("name", name);
        return engine.read(context -> ScheduleView.of(context, find(context, name)));
    }

    @Override
    public List<Schedule> list() {
        return engine.read(context -> context.transaction.format() < FORMAT
                ? List.of()
                : context.transaction.dao(ScheduleDao.class).all().stream()
                        .map(row -> ScheduleView.of(context, parse(row)))
                        .toList());
    }

    @Override
    public List<Schedule> list(String after, int limit) {
        Required.argument("after", after);
        Checks.text("after", after);
        checkLimit(limit);
        return engine.read(context -> context.transaction.format() < FORMAT
                ? List.of()
                : context.transaction.dao(ScheduleDao.class).page(after, limit).stream()
                        .map(row -> ScheduleView.of(context, parse(row)))
                        .toList());
    }

    @Override
    public List<Firing> firings(String name, int limit) {
        Required.argument("name", name);
        checkLimit(limit);
        return engine.read(context -> {
            find(context, name);
            return context.transaction.dao(FiringDao.class).newest(name, limit).stream()
                    .map(Instant::ofEpochMilli)
                    .<Firing>map(at -> new FiringWriter.FiringView(FiringName.batch(name, at), at, false))
                    .toList();
        });
    }

    @Override
    public List<Event> skips(String name, int limit) {
        Required.argument("name", name);
        checkLimit(limit);
        return engine.read(context -> {
            find(context, name);
            return context.transaction
                    .dao(EventDao.class)
                    .newestOfBoard("schedule-skipped", "\"schedule\":" + FlatJson.quoted(name), limit);
        });
    }

    @Override
    public Schedule pause(String name) {
        return setPaused(name, true);
    }

    @Override
    public Schedule resume(String name) {
        return setPaused(name, false);
    }

    @Override
    public Schedule remove(String name) {
        return change(name, (write, schedule) -> {
            Schedule before = ScheduleView.of(write, schedule);
            new ScheduleEditor(write).remove(name);
            return before;
        });
    }

    @Override
    public Firing fire(String name) {
        return change(name, (write, schedule) -> {
            Firing firing = new FiringWriter(write, schedule)
                    .fire(Instant.ofEpochMilli(write.now).truncatedTo(ChronoUnit.SECONDS));
            write.transaction.dao(ScheduleDao.class).updateState(schedule.row());
            return firing;
        });
    }

    @Override
    public Backfill backfill(String name, Instant from, Instant to) {
        Required.argument("from", from);
        Required.argument("to", to);
        if (Checks.time("from", from).isAfter(Checks.time("to", to))) {
            throw Checks.invalid("from, " + from + ", is later than to, " + to);
        }
        return change(name, (write, schedule) -> backfill(write, schedule, from, to));
    }

    private static Backfill backfill(WriteContext write, StoredSchedule schedule, Instant from, Instant to) {
        Instant now = Instant.ofEpochMilli(write.now);
        if (from.isAfter(now)) {
            throw Checks.invalid("from, " + from + ", is still to come, and only the past can be backfilled");
        }
        Instant after = from.minusNanos(1);
        Instant until = Collections.min(List.of(to, now));
        Timing timing = schedule.timing();
        if (timing.count(after, until) >= Timing.MOST) {
            throw Checks.invalid("a backfill must cover fewer than 100,000 instants; give a shorter range");
        }
        FiringWriter.RangeResult result =
                new FiringWriter(write, schedule).fireRange(after, until, FiringQueue.CAPACITY);
        long remaining = timing.count(result.reached(), until);
        ScheduleRow row = schedule.row();
        if (remaining > 0) {
            if (row.backfillUntil != null) {
                throw new ConflictException(
                        "backfill_under_way",
                        "schedule '" + row.name + "' is still being backfilled up to "
                                + Instant.ofEpochMilli(row.backfillUntil),
                        "Wait for that, or give a range of at most 1,000 new firings.");
            }
            row.backfillAfter = result.reached().toEpochMilli();
            row.backfillUntil = until.toEpochMilli();
        }
        write.transaction.dao(ScheduleDao.class).updateState(row);
        return new BackfillView(List.copyOf(result.created()), result.existing(), remaining);
    }

    private static void checkLimit(int limit) {
        if (limit < 1 || limit > MOST_LISTED) {
            throw Checks.invalid("limit must be from 1 to 1,000, not " + limit);
        }
    }

    private Schedule setPaused(String name, boolean paused) {
        return change(name, (write, schedule) -> {
            new ScheduleEditor(write).setPaused(schedule, paused);
            return ScheduleView.of(write, schedule);
        });
    }

    private <T> T change(String name, BiFunction<WriteContext, StoredSchedule, T> useCase) {
        Required.argument("name", name);
        return engine.write(write -> {
            ScheduleFirer.lock(write);
            return useCase.apply(write, find(write, name));
        });
    }

    private static StoredSchedule find(ReadContext context, String name) {
        Checks.name("schedule", name);
        Optional<ScheduleRow> row = context.transaction.format() < FORMAT
                ? Optional.empty()
                : context.transaction.dao(ScheduleDao.class).find(name);
        return parse(row.orElseThrow(() -> new NotFoundException(
                "no_schedule", "there is no schedule '" + name + "'", "`kanban schedule list` shows the schedules.")));
    }

    private static StoredSchedule parse(ScheduleRow row) {
        try {
            return StoredSchedule.of(row);
        } catch (StoredSchedule.Unreadable garbled) {
            throw garbled.forUser(row.name);
        }
    }
}
