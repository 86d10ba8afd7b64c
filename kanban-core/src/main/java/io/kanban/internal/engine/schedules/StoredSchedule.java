package io.kanban.internal.engine.schedules;

import io.kanban.BoardDamagedException;
import io.kanban.NewSchedule;
import io.kanban.internal.cron.Cron;
import io.kanban.internal.cron.Interval;
import io.kanban.internal.cron.Timing;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.schedules.TaskTemplate;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;

/** A schedule's row, with its definition parsed. */
record StoredSchedule(ScheduleRow row, NewSchedule definition, Timing timing) {
    /** A row that cannot be parsed: it is garbled, or names a zone that this Java does not know. */
    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unreadable(RuntimeException cause) {
            super(cause.getMessage(), cause);
        }

        BoardDamagedException forUser(String name) {
            return new BoardDamagedException(
                    "damaged", "schedule '" + name + "' cannot be read: " + getMessage(), "Set it again.", this);
        }
    }

    static StoredSchedule of(ScheduleRow row) {
        try {
            ZoneId zone = ZoneId.of(row.zone);
            Duration period = Duration.ofMillis(Objects.requireNonNullElse(row.everyMillis, 0L));
            Definition task = TaskTemplate.read(row);
            NewSchedule definition = (row.cron != null ? NewSchedule.cron(row.cron) : NewSchedule.every(period))
                    .zone(zone)
                    .missed(row.missed)
                    .overlap(row.overlap)
                    .keep(row.keep)
                    .file(ScheduleDefinition.fileOf(task))
                    .task(task.toNewTask())
                    .build();
            return new StoredSchedule(
                    row, definition, row.cron != null ? new Cron(row.cron, zone) : Interval.of(period));
        } catch (RuntimeException garbled) {
            throw new Unreadable(garbled);
        }
    }

    /** Puts a definition into a row, and leaves the row's state alone. */
    static void define(ScheduleRow row, NewSchedule definition) {
        row.cron = definition.expression().orElse(null);
        row.everyMillis = definition.period().map(Duration::toMillis).orElse(null);
        row.zone = definition.zone().getId();
        row.missed = definition.missed();
        row.overlap = definition.overlap();
        row.keep = definition.keep().isPresent() ? definition.keep().getAsInt() : null;
        TaskTemplate.write(Definition.of(definition.task()), row);
    }

    String name() {
        return row.name;
    }

    boolean allowsOverlap() {
        return row.overlap.equals("allow");
    }
}
