package io.kanban.cli.command.admin;

import io.kanban.Backup;
import io.kanban.Diagnosis;
import io.kanban.Recovery;
import io.kanban.Restoration;
import io.kanban.Upgrade;
import io.kanban.format.json.Json;
import java.nio.file.Path;
import tools.jackson.core.JsonGenerator;

/** What the commands of this package print under {@code --json}. */
final class MaintenanceJson {
    private MaintenanceJson() {}

    static void diagnosis(JsonGenerator out, Diagnosis diagnosis) {
        out.writeStartObject().writeStringProperty("status", diagnosis.status());
        Json.array(out, "findings", diagnosis.findings(), (each, finding) -> {
            each.writeStartObject()
                    .writeStringProperty("check", finding.check())
                    .writeStringProperty("level", finding.level())
                    .writeStringProperty("message", finding.message());
            Json.string(each, "hint", finding.hint());
            each.writeEndObject();
        });
        out.writeEndObject();
    }

    static void backup(JsonGenerator out, Backup backup) {
        out.writeStartObject()
                .writeStringProperty("file", backup.file().toString())
                .writeNumberProperty("size", backup.size());
        Json.time(out, "taken_at", backup.takenAt());
        out.writeNumberProperty("tasks", backup.tasks()).writeNumberProperty("attachments", backup.attachments());
        Json.strings(out, "missing_attachments", backup.missingAttachments());
        out.writeEndObject();
    }

    static void upgrade(JsonGenerator out, Upgrade upgrade, boolean dryRun) {
        out.writeStartObject()
                .writeNumberProperty("from_format", upgrade.fromFormat())
                .writeNumberProperty("to_format", upgrade.toFormat())
                .writeBooleanProperty("upgraded", !dryRun && upgrade.fromFormat() < upgrade.toFormat())
                .writeBooleanProperty("dry_run", dryRun);
        Json.string(out, "backup", upgrade.backup().map(Path::toString));
        Json.strings(out, "earlier_programs", upgrade.earlierPrograms());
        out.writeEndObject();
    }

    static void restoration(JsonGenerator out, Restoration restored) {
        out.writeStartObject();
        Json.time(out, "taken_at", restored.takenAt());
        out.writeNumberProperty("tasks", restored.tasks());
        Json.string(out, "replaced", restored.replaced().map(Path::toString));
        Json.ids(out, "interrupted", restored.interrupted());
        Json.strings(out, "paused_lanes", restored.pausedLanes());
        out.writeNumberProperty("next_task_id", restored.nextTaskId()).writeEndObject();
    }

    static void recovery(JsonGenerator out, Recovery recovery) {
        out.writeStartObject()
                .writeStringProperty("directory", recovery.directory().toString())
                .writeBooleanProperty("complete", recovery.complete());
        Json.array(out, "tables", recovery.tables(), (each, table) -> {
            each.writeStartObject().writeStringProperty("name", table.name()).writeNumberProperty("kept", table.kept());
            Json.number(each, "lost", table.lost());
            each.writeEndObject();
        });
        Json.strings(out, "notes", recovery.notes());
        out.writeEndObject();
    }
}
