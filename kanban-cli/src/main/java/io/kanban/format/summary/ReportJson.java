package io.kanban.format.summary;

import io.kanban.Report;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import java.time.Duration;
import tools.jackson.core.JsonGenerator;

/** Writes a report as one JSON object, reading each task that it names as it goes. */
public final class ReportJson {
    private ReportJson() {}

    public static void write(JsonGenerator out, Report report, Tasks tasks) {
        out.writeStartObject();
        Json.string(out, "batch", report.batch());
        out.writeNumberProperty(
                "total",
                report.counts().values().stream().mapToLong(Long::longValue).sum());
        BoardJson.counts(out, report.counts());
        Json.seconds(out, "elapsed_seconds", report.elapsed().orElse(null));
        out.writeNumberProperty("recovered", report.recovered());
        out.writeArrayPropertyStart("failures");
        report.failures().forEachOrdered(cause -> failure(out, cause));
        out.writeEndArray();
        Json.ids(out, "needs_person", report.needsPerson());
        out.writeNumberProperty("subtasks", report.subtasks());
        Json.ids(out, "under_way", report.underWay());
        out.writeArrayPropertyStart("critical_path");
        for (Report.PathEntry entry : report.criticalPath()) {
            Task task = tasks.get(entry.taskId());
            out.writeStartObject().writeNumberProperty("id", task.id());
            Json.string(out, "key", task.key());
            out.writeStringProperty("title", task.title());
            Json.seconds(out, "seconds", entry.took());
            out.writeEndObject();
        }
        out.writeEndArray();
        Json.seconds(
                out,
                "critical_path_seconds",
                report.criticalPath().stream()
                        .map(Report.PathEntry::took)
                        .reduce(Duration::plus)
                        .orElse(null));
        out.writeEndObject();
    }

    private static void failure(JsonGenerator out, Report.RootCause cause) {
        out.writeStartObject();
        TaskJson.task(out.writeName("task"), cause.task());
        out.writeName("run");
        cause.lastRun().ifPresentOrElse(run -> TaskJson.run(out, run), out::writeNull);
        Json.string(out, "log_tail", cause.logTail());
        out.writeNumberProperty("skipped", cause.skipped());
        out.writeEndObject();
    }
}
