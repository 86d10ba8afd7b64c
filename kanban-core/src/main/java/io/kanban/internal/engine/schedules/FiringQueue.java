package io.kanban.internal.engine.schedules;

import io.kanban.TaskStatus;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.triggers.DueWork;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.dao.DefinitionWriter;
import io.kanban.internal.store.fast.TickerSnapshot;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.ScheduleDao;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Lets queued firings start, one at a time for each schedule. A queued firing is an ordinary task whose start time is
 * {@link FiringName#QUEUED}. There is no other record of the queue, so a user can cancel, retry or edit such a task.
 */
public final class FiringQueue implements DueWork {
    /** The most firings of one schedule that are queued or under way before further ones are held back. */
    static final int CAPACITY = 1_000;

    private static final int SCHEDULES_IN_A_STEP = 100;

    @Override
    public OptionalLong dueAt(ReadContext context, TickerSnapshot snapshot) {
        if (!snapshot.anyQueuedFiring()) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(whoseTurnItIs(context, 1).isEmpty() ? NEVER : NOW);
    }

    @Override
    public boolean step(WriteContext write) {
        ScheduleFirer.lock(write);
        List<String> schedules = whoseTurnItIs(write, SCHEDULES_IN_A_STEP);
        for (String schedule : schedules) {
            start(write, schedule, 1);
            write.transaction.dao(ScheduleDao.class).setTrimAt(schedule, write.now);
        }
        return schedules.size() == SCHEDULES_IN_A_STEP;
    }

    /** How many more firings the schedule may have. */
    static int room(ReadContext context, String schedule) {
        return CAPACITY - firings(context).pending(FiringName.lowest(schedule), FiringName.highest(schedule), CAPACITY);
    }

    /** A batch of the schedule that is under way or queued, and whose name is not below {@code from}. */
    static Optional<String> unfinished(ReadContext context, String schedule, String from) {
        FiringDao firings = firings(context);
        String to = FiringName.highest(schedule);
        return firings.active(from, to)
                .or(() ->
                        firings.queued(from, to, 1).stream().findFirst().map(id -> context.task(id).definition.batch));
    }

    /** Lets the oldest queued firings start. */
    static void start(WriteContext write, String schedule, int most) {
        for (TaskRow task : lockQueued(write, schedule, most)) {
            task.definition.notBefore = null;
            TaskStatus status = task.status() == TaskStatus.TODO ? Readiness.derive(task, write.now) : task.status();
            write.move(task, status, "dequeued", null, Map.of("schedule", schedule));
            DefinitionWriter.update(write.transaction, task);
        }
        write.flush();
    }

    static void cancelAll(WriteContext write, String schedule) {
        for (TaskRow task : lockQueued(write, schedule, Integer.MAX_VALUE)) {
            if (task.status() == TaskStatus.TODO) {
                task.lastError = "its schedule was removed";
                write.move(task, TaskStatus.CANCELLED, "cancelled", null, Map.of("reason", task.lastError));
            }
        }
    }

    private static List<TaskRow> lockQueued(WriteContext write, String schedule, int most) {
        List<Long> ids = firings(write).queued(FiringName.lowest(schedule), FiringName.highest(schedule), most);
        return write.tasks.lock(ids).stream()
                .filter(task -> Objects.equals(task.definition.notBefore, FiringName.QUEUED))
                .filter(task -> !task.status().isFinal())
                .toList();
    }

    /** The schedules that have a queue and nothing under way. It reads one row of each queue, however long that is. */
    private static List<String> whoseTurnItIs(ReadContext context, int most) {
        FiringDao firings = firings(context);
        List<String> schedules = new ArrayList<>();
        Optional<String> batch = firings.firstQueuedAfter("");
        while (batch.isPresent() && schedules.size() < most) {
            Optional<String> schedule = FiringName.scheduleOf(batch.get());
            schedule.filter(name -> firings.active(FiringName.lowest(name), FiringName.highest(name))
                            .isEmpty())
                    .ifPresent(schedules::add);
            batch = firings.firstQueuedAfter(schedule.map(FiringName::highest).orElse(batch.get()));
        }
        return schedules;
    }

    private static FiringDao firings(ReadContext context) {
        return context.transaction.dao(FiringDao.class);
    }
}
