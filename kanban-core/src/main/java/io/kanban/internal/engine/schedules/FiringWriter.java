package io.kanban.internal.engine.schedules;

import io.kanban.Firing;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.StoredSchedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Creates the firings of one schedule, and is the one place that keeps an instant from firing twice. The caller holds
 * the lock on schedules, and saves the row afterwards.
 */
final class FiringWriter {
    /** How many of a schedule's firings are remembered after their batches have been removed. */
    private static final int REMEMBERED = 100_000;

    private static final int FORGET_EVERY = 10_000;

    private final WriteContext write;
    private final StoredSchedule schedule;
    private final FiringDao firings;

    record FiringView(String batch, Instant scheduledAt, boolean created) implements Firing {}

    /**
     * How far {@link #fireRange} got.
     *
     * @param reached the last instant that it dealt with, or the end of the range if it dealt with all
     */
    record RangeResult(List<Firing> created, long existing, Instant reached) {}

    FiringWriter(WriteContext write, StoredSchedule schedule) {
        this.write = write;
        this.schedule = schedule;
        firings = write.transaction.dao(FiringDao.class);
    }

    /** Appends the event of firings that will not take place. */
    static void skip(WriteContext write, ScheduleRow row, Instant last, long count, String reason, String why) {
        String what = count == 1 ? "the firing of " + last : count + " firings up to " + last;
        row.lastSkip = "skipped " + what + ": " + why;
        write.event(
                null,
                null,
                "schedule-skipped",
                Map.of(
                        "schedule",
                        row.name,
                        "scheduled_at",
                        last.toString(),
                        "count",
                        count,
                        "reason",
                        reason,
                        "message",
                        "Schedule " + row.name + " " + row.lastSkip));
    }

    /** Skips the instants of a range, if it has any. */
    void skipRange(Instant after, Instant until, String reason, String why) {
        schedule.timing()
                .last(after, until)
                .ifPresent(last ->
                        skip(write, schedule.row(), last, schedule.timing().count(after, until), reason, why));
    }

    boolean hasFired(Instant at) {
        return unfired(List.of(at)).isEmpty();
    }

    Firing fire(Instant at) {
        List<Firing> created = create(unfired(List.of(at)));
        return created.isEmpty() ? new FiringView(batch(at), at, false) : created.get(0);
    }

    /** Fires the oldest instants of the range that have not fired, up to a number. */
    RangeResult fireRange(Instant after, Instant until, int most) {
        List<Instant> wanted = new ArrayList<>();
        long existing = 0;
        Instant reached = after;
        while (wanted.size() < most) {
            List<Instant> page = schedule.timing()
                    .between(reached, until)
                    .limit(most - wanted.size())
                    .toList();
            if (page.isEmpty()) {
                break;
            }
            List<Instant> unfired = unfired(page);
            wanted.addAll(unfired);
            existing += page.size() - unfired.size();
            reached = page.get(page.size() - 1);
        }
        boolean whole = schedule.timing().between(reached, until).findFirst().isEmpty();
        return new RangeResult(create(wanted), existing, whole ? until : reached);
    }

    /** A batch counts as well as the record, since it may be older than the schedule or have been imported. */
    private List<Instant> unfired(List<Instant> instants) {
        Set<Long> recorded = new HashSet<>(firings.recordedAmong(schedule.name(), millis(instants)));
        Set<String> batches = new HashSet<>(
                firings.batchesAmong(instants.stream().map(this::batch).toList()));
        return instants.stream()
                .filter(at -> !recorded.contains(at.toEpochMilli()) && !batches.contains(batch(at)))
                .toList();
    }

    private List<Firing> create(List<Instant> instants) {
        if (instants.isEmpty()) {
            return List.of();
        }
        String name = schedule.name();
        NewTask template = schedule.definition().task();
        // A task in triage waits for a person in any case.
        boolean takesTurns = !schedule.allowsOverlap() && !Definition.of(template).triage;
        boolean queued = takesTurns
                && FiringQueue.unfinished(write, name, FiringName.lowest(name)).isPresent();
        List<NewTask> tasks = new ArrayList<>();
        for (Instant at : instants) {
            NewTask task = ScheduleDefinition.forFiring(
                    template, name, at, schedule.definition().zone());
            tasks.add(
                    queued
                            ? task.toBuilder()
                                    .notBefore(Instant.ofEpochMilli(FiringName.QUEUED))
                                    .build()
                            : task);
            queued = takesTurns;
        }
        List<Firing> created = new ArrayList<>();
        for (Task task : TaskCreator.create(write, tasks)) {
            Instant at = instants.get(created.size());
            write.event(task.id(), null, "schedule-fired", Map.of("schedule", name, "scheduled_at", at.toString()));
            created.add(new FiringView(batch(at), at, true));
        }
        record(instants);
        return created;
    }

    private void record(List<Instant> instants) {
        ScheduleRow row = schedule.row();
        firings.record(row.name, millis(instants));
        long before = row.firingCount;
        row.firingCount += instants.size();
        if (row.firingCount > REMEMBERED && row.firingCount / FORGET_EVERY != before / FORGET_EVERY) {
            firings.forgetAllBut(row.name, REMEMBERED);
        }
        row.trimAt = row.keep == null ? null : write.now;
    }

    private String batch(Instant at) {
        return FiringName.batch(schedule.name(), at);
    }

    private static List<Long> millis(List<Instant> instants) {
        return instants.stream().map(Instant::toEpochMilli).toList();
    }
}
