package io.kanban.format.json;

import io.kanban.Batch;
import io.kanban.BulkChange;
import io.kanban.Cleanup;
import io.kanban.internal.spi.Batches;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Writes batches, and what a change to many tasks did, as JSON. Each method writes one whole object. */
public final class BatchJson {
    private BatchJson() {}

    public static void batch(JsonGenerator out, Batch batch) {
        out.writeStartObject();
        out.writeStringProperty("name", batch.name());
        out.writeStringProperty("pipeline", Batches.pipelineOf(batch.name()));
        out.writeStringProperty("verdict", batch.verdict());
        out.writeBooleanProperty("settled", batch.isSettled());
        out.writeNumberProperty(
                "tasks",
                batch.counts().values().stream().mapToLong(Long::longValue).sum());
        BoardJson.counts(out, batch.counts());
        Json.time(out, "started_at", batch.startedAt());
        Json.time(out, "ended_at", batch.endedAt().orElse(null));
        Json.seconds(out, "duration_seconds", batch.duration());
        out.writeNumberProperty("first_task_id", batch.firstTaskId());
        out.writeEndObject();
    }

    public static void change(JsonGenerator out, BulkChange change) {
        out.writeStartObject();
        out.writeNumberProperty("changed", change.changed());
        out.writeNumberProperty("refused", change.refused());
        out.writeEndObject();
    }

    /** The last two figures are given apart, because compacting the board afterwards changes them. */
    public static void cleanup(
            JsonGenerator out, Cleanup cleanup, boolean dryRun, long databaseBytes, boolean scrubbed) {
        out.writeStartObject()
                .writeBooleanProperty("dry_run", dryRun)
                .writeNumberProperty("tasks", cleanup.tasks())
                .writeNumberProperty("runs", cleanup.runs())
                .writeNumberProperty("events", cleanup.events())
                .writeNumberProperty("workspaces", cleanup.workspaces())
                .writeNumberProperty("file_bytes", cleanup.fileBytes())
                .writeNumberProperty("database_bytes", databaseBytes)
                .writeBooleanProperty("scrubbed", scrubbed);
        Json.array(
                out,
                "kept",
                List.copyOf(cleanup.kept().entrySet()),
                (each, kept) -> each.writeStartObject()
                        .writeNumberProperty("id", kept.getKey())
                        .writeStringProperty("reason", kept.getValue())
                        .writeEndObject());
        Json.strings(out, "warnings", cleanup.warnings());
        out.writeEndObject();
    }
}
