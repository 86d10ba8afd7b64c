package io.kanban.internal.engine.schedules;

import io.kanban.internal.cron.FiringName;
import io.kanban.internal.cron.Timing;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.schedules.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Brings one schedule up to the present: each instant since {@code handledUntil} is fired or skipped, as its policies
 * say. The caller holds the lock on schedules, and saves the row afterwards.
 */
final class ScheduleAdvance {
    /** An instant counts as missed once it is this late, or half-way to the next one. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private static final String NOBODY_THERE = "nothing was running to fire it in time";

    private final WriteContext write;
    private final StoredSchedule schedule;
    private final ScheduleRow row;
    private final Timing timing;
    private final FiringWriter writer;
    private final Instant now;

    ScheduleAdvance(WriteContext write, StoredSchedule schedule) {
        this.write = write;
        this.schedule = schedule;
        row = schedule.row();
        timing = schedule.timing();
        writer = new FiringWriter(write, schedule);
        now = Instant.ofEpochMilli(write.now);
    }

    /** Sets when the ticker must next look at the schedule. One that is behind waits for room, and not for a time. */
    static void setDueAt(StoredSchedule schedule) {
        ScheduleRow row = schedule.row();
        row.dueAt = row.paused || row.behind
                ? null
                : schedule.timing()
                        .next(Instant.ofEpochMilli(row.handledUntil))
                        .map(Instant::toEpochMilli)
                        .orElse(null);
    }

    void run() {
        Optional<String> fault = fault();
        if (fault.isPresent()) {
            dropBackfill("invalid", fault.get());
            if (!row.paused) {
                skipToNow("invalid", fault.get());
            }
        } else {
            continueBackfill();
            if (!row.paused) {
                fireDue();
            }
        }
        setDueAt(schedule);
    }

    /** Gives up every instant that has not been dealt with. */
    void skipToNow(String reason, String why) {
        writer.skipRange(handledUntil(), now, reason, why);
        handle(now);
    }

    private void fireDue() {
        Instant after = handledUntil();
        Optional<Instant> latest = timing.last(after, now);
        if (latest.isEmpty()) {
            row.behind = false;
            return;
        }
        Instant at = latest.get();
        boolean alone = timing.next(after).equals(latest);
        if (row.missed.equals("all") && (row.behind || !alone || isLate(at))) {
            catchUp(after, at);
        } else if (row.overlap.equals("queue") && FiringQueue.room(write, row.name) == 0) {
            row.behind = true;
        } else {
            String why = row.behind ? "its queue was full" : NOBODY_THERE;
            boolean tooLate = row.missed.equals("skip") && isLate(at);
            writer.skipRange(after, tooLate ? at : at.minusSeconds(1), "missed", why);
            if (!tooLate) {
                fireUnlessOverlapping(at);
            }
            handle(at);
        }
    }

    private void catchUp(Instant after, Instant latest) {
        Instant reached = writer.fireRange(after, latest, FiringQueue.room(write, row.name))
                .reached();
        handle(reached);
        row.previousAt = reached.toEpochMilli();
        row.behind = reached.isBefore(latest);
    }

    /**
     * Only the previous firing and those after it make this one skip. It queues behind older ones, so a backfill or the
     * repair of an old batch delays tonight's run and does not drop it.
     */
    private void fireUnlessOverlapping(Instant at) {
        Optional<String> unfinished = row.overlap.equals("skip")
                ? FiringQueue.unfinished(
                        write, row.name, FiringName.batch(row.name, Instant.ofEpochMilli(row.previousAt)))
                : Optional.empty();
        if (unfinished.isEmpty()) {
            writer.fire(at);
            row.previousAt = at.toEpochMilli();
        } else if (!writer.hasFired(at)) {
            FiringWriter.skip(write, row, at, 1, "overlap", "batch " + unfinished.get() + " had not finished");
        }
    }

    private void continueBackfill() {
        if (row.backfillAfter != null && row.backfillUntil != null) {
            Instant until = Instant.ofEpochMilli(row.backfillUntil);
            Instant reached = writer.fireRange(
                            Instant.ofEpochMilli(row.backfillAfter), until, FiringQueue.room(write, row.name))
                    .reached();
            row.backfillAfter = reached.equals(until) ? null : reached.toEpochMilli();
            row.backfillUntil = reached.equals(until) ? null : row.backfillUntil;
        }
    }

    private void dropBackfill(String reason, String why) {
        if (row.backfillAfter != null && row.backfillUntil != null) {
            writer.skipRange(
                    Instant.ofEpochMilli(row.backfillAfter), Instant.ofEpochMilli(row.backfillUntil), reason, why);
            row.backfillAfter = null;
            row.backfillUntil = null;
        }
    }

    /** Why the board would refuse the task now. A refusal would roll back the other schedules' firings too. */
    private Optional<String> fault() {
        Definition task = Definition.of(schedule.definition().task());
        return task.verify != null
                        && EffectiveSettings.command(task, write.lane(task.lane))
                                .isEmpty()
                ? Optional.of("its task has a verification, and its lane no longer has a command")
                : Optional.empty();
    }

    private boolean isLate(Instant at) {
        Duration halfWay = timing.next(at)
                .map(next -> Duration.between(at, next).dividedBy(2))
                .orElse(GRACE);
        return Duration.between(at, now).compareTo(Collections.min(List.of(GRACE, halfWay))) > 0;
    }

    private Instant handledUntil() {
        return Instant.ofEpochMilli(row.handledUntil);
    }

    private void handle(Instant until) {
        row.handledUntil = Math.max(row.handledUntil, until.toEpochMilli());
        row.behind = false;
    }
}
