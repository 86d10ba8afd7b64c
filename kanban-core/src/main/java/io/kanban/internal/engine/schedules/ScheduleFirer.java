package io.kanban.internal.engine.schedules;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.triggers.DueWork;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.fast.TickerSnapshot;
import io.kanban.internal.store.schedules.ScheduleDao;
import io.kanban.internal.store.schedules.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Finds the schedules that are due, and fires them. A firing and the schedule's progress are written in one
 * transaction, so a kill at any point neither loses nor repeats an instant.
 */
public final class ScheduleFirer implements DueWork {
    private static final int SCHEDULES_IN_A_STEP = 100;

    /**
     * After a smaller step back, a schedule waits for the clock to catch up. A larger one corrects a clock that was
     * wrong, as in Vixie cron, and the schedule goes on from the new time, or it might be silent for years.
     */
    private static final long CORRECTION_MILLIS = Duration.ofHours(3).toMillis();

    /** Whoever changes a schedule or its queue takes this lock first. */
    static void lock(WriteContext write) {
        write.transaction.dialect().lock("schedules");
    }

    @Override
    public OptionalLong dueAt(ReadContext context, TickerSnapshot snapshot) {
        if (snapshot.handledUntil().isEmpty()) {
            return OptionalLong.empty();
        }
        long dueAt = snapshot.firingAt().orElse(NEVER);
        if (dueAt <= context.now) {
            return OptionalLong.of(dueAt);
        }
        boolean due = isAhead(context, snapshot.handledUntil().getAsLong())
                || (snapshot.anyBacklog() && !withRoom(context, 1).isEmpty());
        return OptionalLong.of(due ? NOW : dueAt);
    }

    @Override
    public boolean step(WriteContext write) {
        lock(write);
        ScheduleDao schedules = schedules(write);
        Set<String> names = new LinkedHashSet<>(schedules.due(write.now, SCHEDULES_IN_A_STEP));
        names.addAll(withRoom(write, SCHEDULES_IN_A_STEP));
        if (write.engine.clockStepRepair().trusts(write.now)) {
            names.addAll(schedules.handledBeyond(write.now + CORRECTION_MILLIS, SCHEDULES_IN_A_STEP));
        }
        long fired = 0;
        for (String name : names) {
            if (fired >= FiringQueue.CAPACITY) {
                return true;
            }
            ScheduleRow row = schedules.find(name).orElseThrow();
            long before = row.firingCount;
            advance(write, row);
            schedules.updateState(row);
            fired += row.firingCount - before;
        }
        return names.size() >= SCHEDULES_IN_A_STEP;
    }

    private static void advance(WriteContext write, ScheduleRow row) {
        if (isAhead(write, row.handledUntil)) {
            row.handledUntil = write.now;
            row.previousAt = Math.min(row.previousAt, write.now);
            row.trimAt = row.keep == null ? null : write.now;
        }
        try {
            new ScheduleAdvance(write, StoredSchedule.of(row)).run();
        } catch (StoredSchedule.Unreadable garbled) {
            // Left as it is, it would be due for ever.
            Instant due = Instant.ofEpochMilli(Objects.requireNonNullElse(row.dueAt, write.now));
            String why = "it cannot be read, and has been paused: " + garbled.getMessage();
            FiringWriter.skip(write, row, due, 1, "invalid", why);
            row.paused = true;
            row.dueAt = null;
            row.behind = false;
            row.backfillAfter = null;
            row.backfillUntil = null;
        }
    }

    private static boolean isAhead(ReadContext context, long handledUntil) {
        return context.engine.clockStepRepair().trusts(context.now) && handledUntil > context.now + CORRECTION_MILLIS;
    }

    /** A backlog goes on once half of the queue is free, so that it is written in a few large steps. */
    private static List<String> withRoom(ReadContext context, int most) {
        return schedules(context).withBacklog().stream()
                .filter(name -> FiringQueue.room(context, name) >= FiringQueue.CAPACITY / 2)
                .limit(most)
                .toList();
    }

    private static ScheduleDao schedules(ReadContext context) {
        return context.transaction.dao(ScheduleDao.class);
    }
}
