package io.kanban.internal.store.schedules;

import io.kanban.BoardDamagedException;
import io.kanban.NewSchedule;
import io.kanban.internal.cron.Timing;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.model.ScheduleRow;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;

/** A schedule's row, with its definition parsed. */
public record StoredSchedule(ScheduleRow row, NewSchedule definition, Timing timing) {
    /** A row that cannot be parsed: it is garbled, or names a zone that this Java does not know. */
    public static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unreadable(RuntimeException cause) {
            super(cause.getMessage(), cause);
        }

        public BoardDamagedException forUser(String name) {
            return new BoardDamagedException(
                    "damaged", "schedule '" + name + "' cannot be read: " + getMessage(), "Set it again.", this);
        }
    }

    public static StoredSchedule of(ScheduleRow row) {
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
            return new StoredSchedule(row, definition, Timing.of(definition));
        } catch (RuntimeException garbled) {
            throw new Unreadable(garbled);
        }
    }

    /** Puts a definition into a row, and leaves the row's state alone. */
    public static void define(ScheduleRow row, NewSchedule definition) {
        row.cron = definition.expression().orElse(null);
        row.everyMillis = definition.period().map(Duration::toMillis).orElse(null);
        row.zone = definition.zone().getId();
        row.missed = definition.missed();
        row.overlap = definition.overlap();
        row.keep = definition.keep().isPresent() ? definition.keep().getAsInt() : null;
        TaskTemplate.write(Definition.of(definition.task()), row);
    }

    public String name() {
        return row.name;
    }

    public boolean allowsOverlap() {
        return row.overlap.equals("allow");
    }
}
