package io.kanban.format.schedule;

import io.kanban.Backfill;
import io.kanban.Batch;
import io.kanban.Firing;
import io.kanban.NewSchedule;
import io.kanban.NotFoundException;
import io.kanban.Schedule;
import io.kanban.Tasks;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.model.Definition;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;

/** Writes schedules and their firings as JSON. */
public final class ScheduleJson {
    private ScheduleJson() {}

    /** It reads the batch of the last firing. */
    public static void schedule(JsonGenerator out, Schedule schedule, Tasks tasks) {
        NewSchedule definition = schedule.definition();
        Optional<String> verdict = lastVerdict(schedule, tasks);
        out.writeStartObject();
        out.writeStringProperty("name", schedule.name());
        Json.string(out, "cron", definition.expression());
        Json.seconds(out, "every_seconds", definition.period().orElse(null));
        out.writeStringProperty("zone", definition.zone().getId());
        out.writeStringProperty("missed", definition.missed());
        out.writeStringProperty("overlap", definition.overlap());
        Json.number(out, "keep", definition.keep());
        Json.string(out, "file", definition.file().map(Path::toString));
        out.writeStringProperty("directory", Definition.of(definition.task()).createdFrom);
        TaskJson.definition(out.writeName("task"), definition.task());
        out.writeBooleanProperty("paused", schedule.paused());
        Json.time(out, "next_at", schedule.nextAt().orElse(null));
        Json.time(out, "last_at", schedule.lastFiring().map(Firing::scheduledAt).orElse(null));
        Json.string(out, "last_batch", schedule.lastFiring().map(Firing::batch));
        Json.string(out, "last_verdict", verdict);
        Json.string(out, "last_skip", schedule.lastSkip());
        out.writeNumberProperty("queued", schedule.queued());
        out.writeEndObject();
    }

    public static void firing(JsonGenerator out, Firing firing) {
        out.writeStartObject();
        out.writeStringProperty("batch", firing.batch());
        Json.time(out, "scheduled_at", firing.scheduledAt());
        out.writeBooleanProperty("created", firing.created());
        out.writeEndObject();
    }

    /** A firing with what became of its batch, which it reads. */
    public static void result(JsonGenerator out, Firing firing, Tasks tasks) {
        Optional<Batch> batch = batch(firing, tasks);
        out.writeStartObject();
        out.writeStringProperty("batch", firing.batch());
        Json.time(out, "scheduled_at", firing.scheduledAt());
        Json.string(out, "verdict", batch.map(Batch::verdict));
        Json.seconds(out, "duration_seconds", batch.map(Batch::duration).orElse(null));
        BoardJson.counts(out, batch.map(Batch::counts).orElse(Map.of()));
        out.writeEndObject();
    }

    public static void backfill(JsonGenerator out, Backfill backfill) {
        out.writeStartObject();
        Json.array(out, "firings", backfill.firings(), ScheduleJson::firing);
        out.writeNumberProperty("existing", backfill.existing());
        out.writeNumberProperty("remaining", backfill.remaining());
        out.writeEndObject();
    }

    /** Empty if it has never fired, or if that batch has been removed. */
    public static Optional<String> lastVerdict(Schedule schedule, Tasks tasks) {
        return schedule.lastFiring().flatMap(last -> batch(last, tasks)).map(Batch::verdict);
    }

    private static Optional<Batch> batch(Firing firing, Tasks tasks) {
        try {
            return Optional.of(tasks.batch(firing.batch()));
        } catch (NotFoundException removed) {
            return Optional.empty();
        }
    }
}
