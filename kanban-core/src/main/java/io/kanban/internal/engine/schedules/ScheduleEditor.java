package io.kanban.internal.engine.schedules;

import io.kanban.NewSchedule;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.ScheduleDao;
import io.kanban.internal.store.schedules.StoredSchedule;
import io.kanban.internal.text.Checks;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sets, pauses, resumes and removes schedules. The caller holds the lock on schedules. */
final class ScheduleEditor {
    private final WriteContext write;
    private final ScheduleDao schedules;

    ScheduleEditor(WriteContext write) {
        this.write = write;
        schedules = write.transaction.dao(ScheduleDao.class);
    }

    StoredSchedule set(String name, NewSchedule definition) {
        requireFirable(name, definition);
        ScheduleRow wanted = new ScheduleRow(name);
        StoredSchedule.define(wanted, definition);
        Optional<ScheduleRow> existing = schedules.find(name);
        ScheduleRow row = existing.orElse(wanted);
        if (existing.isEmpty()) {
            row.handledUntil = write.now;
            row.previousAt = write.now;
        } else if (!timingOf(row).equals(timingOf(wanted))) {
            finishOldTiming(row);
        } else if (restOf(row).equals(restOf(wanted))) {
            return StoredSchedule.of(row);
        }
        StoredSchedule.define(row, definition);
        StoredSchedule schedule = StoredSchedule.of(row);
        row.behind = false;
        row.trimAt = row.keep == null || existing.isEmpty() ? null : write.now;
        ScheduleAdvance.setDueAt(schedule);
        schedules.delete(name);
        schedules.insert(row);
        if (schedule.allowsOverlap()) {
            FiringQueue.start(write, name, Integer.MAX_VALUE);
        }
        announce("schedule-set", name);
        return schedule;
    }

    void setPaused(StoredSchedule schedule, boolean paused) {
        ScheduleRow row = schedule.row();
        if (row.paused == paused) {
            return;
        }
        if (!paused) {
            new ScheduleAdvance(write, schedule).skipToNow("paused", "it was paused");
        }
        row.paused = paused;
        row.behind = false;
        ScheduleAdvance.setDueAt(schedule);
        schedules.updateState(row);
        announce(paused ? "schedule-paused" : "schedule-resumed", row.name);
    }

    void remove(String name) {
        FiringQueue.cancelAll(write, name);
        schedules.delete(name);
        write.transaction.dao(FiringDao.class).forgetAll(name);
        announce("schedule-removed", name);
    }

    /**
     * What was due before the edit fires as it was defined then. The new timing starts now, so an edit never fires a
     * time that has passed.
     */
    private void finishOldTiming(ScheduleRow row) {
        try {
            ScheduleAdvance advance = new ScheduleAdvance(write, StoredSchedule.of(row));
            advance.run();
            advance.skipToNow(
                    row.paused ? "paused" : "edited", row.paused ? "it was paused" : "its timing was changed");
        } catch (StoredSchedule.Unreadable garbled) {
            row.handledUntil = write.now; // Setting it again is the way to mend it.
        }
    }

    /** Refuses now what would otherwise be refused at each firing. */
    private void requireFirable(String name, NewSchedule definition) {
        Instant sample = Instant.EPOCH;
        Definition task =
                Definition.of(ScheduleDefinition.forFiring(definition.task(), name, sample, definition.zone()));
        if (task.key != null) {
            Checks.atMost(
                    "the key with its batch", FiringName.batch(name, sample) + "/" + task.key, Checks.MAX_LINE_CHARS);
        }
        if (task.verify != null
                && EffectiveSettings.command(task, write.lane(task.lane)).isEmpty()) {
            throw Checks.invalid("verify needs a command, the task's own or its lane's");
        }
    }

    private static List<@Nullable Object> timingOf(ScheduleRow row) {
        return Arrays.asList(row.cron, row.everyMillis, row.cron == null ? null : row.zone);
    }

    private static List<@Nullable Object> restOf(ScheduleRow row) {
        return Arrays.asList(row.zone, row.missed, row.overlap, row.keep, row.task, row.cwd, row.createdFrom);
    }

    /** The event also wakes every ticker. */
    private void announce(String kind, String name) {
        write.event(null, null, kind, Map.of("schedule", name));
    }
}
