package io.kanban.format.json;

import io.kanban.DispatcherInfo;
import io.kanban.Event;
import io.kanban.Lane;
import io.kanban.Rate;
import io.kanban.Resource;
import io.kanban.Stats;
import io.kanban.TaskStatus;
import io.kanban.WaitResult;
import io.kanban.WorkerInfo;
import io.kanban.format.field.JsonValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;

/**
 * Writes events, lanes, resources, dispatchers and statistics as JSON. Each method but {@link #counts} writes one whole
 * object.
 */
public final class BoardJson {
    private BoardJson() {}

    public static void event(JsonGenerator out, Event event) {
        out.writeStartObject();
        out.writeNumberProperty("id", event.id());
        Json.number(out, "task_id", event.taskId());
        Json.number(out, "run_id", event.runId());
        out.writeStringProperty("kind", event.kind());
        out.writeStringProperty("actor", event.actor());
        Json.time(out, "at", event.at());
        out.writeObjectPropertyStart("data");
        event.data().forEach((name, value) -> {
            if (value instanceof Boolean flag) {
                out.writeBooleanProperty(name, flag);
            } else if (value instanceof Number number) {
                out.writeNumberProperty(name, number.longValue());
            } else {
                out.writeStringProperty(name, value.toString());
            }
        });
        out.writeEndObject().writeEndObject();
    }

    public static void lane(JsonGenerator out, Lane lane) {
        out.writeStartObject();
        out.writeStringProperty("name", lane.name());
        Json.number(out, "limit", lane.limit());
        out.writeBooleanProperty("paused", lane.paused());
        Json.strings(out, "command", lane.command());
        Json.string(out, "cwd", lane.cwd());
        out.writeBooleanProperty("must_report", lane.mustReport());
        Json.number(out, "max_attempts", lane.maxAttempts());
        Json.seconds(out, "backoff_seconds", lane.backoff().orElse(null));
        Json.seconds(out, "timeout_seconds", lane.timeout().orElse(null));
        Json.seconds(out, "lease_seconds", lane.lease().orElse(null));
        Json.time(out, "cooling_until", lane.coolingUntil().orElse(null));
        Json.time(out, "paused_until", lane.pausedUntil().orElse(null));
        rate(out, lane.rate(), lane.recentStarts());
        Json.seconds(out, "max_backoff_seconds", lane.maxBackoff().orElse(null));
        Json.string(out, "backoff_policy", lane.backoffPolicy());
        Json.string(out, "workspace", lane.workspace());
        Json.string(out, "setup", lane.setup());
        Json.strings(out, "copy", lane.copy());
        out.writeBooleanProperty("commit", lane.commit());
        Json.string(out, "verify", lane.verify());
        out.writeBooleanProperty("review", lane.review());
        JsonValues.write(out.writeName("env"), lane.env());
        counts(out, lane.counts());
        out.writeEndObject();
    }

    public static void resource(JsonGenerator out, Resource resource) {
        out.writeStartObject();
        out.writeStringProperty("name", resource.name());
        out.writeNumberProperty("limit", resource.limit());
        out.writeNumberProperty("in_use", resource.inUse());
        out.writeNumberProperty("queued", resource.queued());
        rate(out, resource.rate(), resource.recentStarts());
        out.writeBooleanProperty("prefix", resource.prefix());
        out.writeBooleanProperty("ordered", resource.ordered());
        out.writeEndObject();
    }

    public static void stats(JsonGenerator out, Stats stats) {
        stats(out, stats, List.of());
    }

    public static void stats(JsonGenerator out, Stats stats, List<Resource> longestQueues) {
        out.writeStartObject();
        counts(out, stats.counts());
        Json.array(out, "lanes", stats.lanes(), BoardJson::lane);
        Json.seconds(out, "oldest_ready_age_seconds", stats.oldestReadyAge().orElse(null));
        Json.array(out, "dispatchers", stats.dispatchers(), BoardJson::dispatcher);
        Json.array(out, "workers", stats.workers(), BoardJson::worker);
        Json.array(out, "longest_queues", longestQueues, BoardJson::resource);
        out.writeEndObject();
    }

    public static void dispatcher(JsonGenerator out, DispatcherInfo dispatcher) {
        out.writeStartObject();
        out.writeStringProperty("host", dispatcher.host());
        out.writeNumberProperty("pid", dispatcher.pid());
        out.writeNumberProperty("workers", dispatcher.workers());
        Json.strings(out, "lanes", dispatcher.lanes());
        Json.string(out, "batch", dispatcher.batch());
        Json.time(out, "started_at", dispatcher.startedAt());
        Json.time(out, "last_pass_at", dispatcher.lastPassAt());
        Json.string(out, "problem", dispatcher.problem());
        out.writeEndObject();
    }

    public static void worker(JsonGenerator out, WorkerInfo worker) {
        out.writeStartObject();
        out.writeStringProperty("name", worker.name());
        out.writeStringProperty("host", worker.host());
        out.writeNumberProperty("pid", worker.pid());
        out.writeNumberProperty("concurrency", worker.concurrency());
        out.writeNumberProperty("running", worker.running());
        Json.strings(out, "lanes", worker.lanes());
        Json.strings(out, "types", worker.types());
        out.writeBooleanProperty("takes_untyped", worker.takesUntyped());
        Json.time(out, "started_at", worker.startedAt());
        Json.time(out, "last_seen_at", worker.lastSeenAt());
        Json.string(out, "problem", worker.problem());
        out.writeEndObject();
    }

    public static void waitResult(JsonGenerator out, WaitResult result) {
        out.writeStartObject();
        out.writeBooleanProperty("all_done", result.allDone());
        out.writeBooleanProperty("timed_out", result.timedOut());
        counts(out, result.counts());
        out.writeEndObject();
    }

    /** The field {@code counts}, with every status. */
    public static void counts(JsonGenerator out, Map<TaskStatus, Long> counts) {
        out.writeObjectPropertyStart("counts");
        for (TaskStatus status : TaskStatus.values()) {
            out.writeNumberProperty(status.toString(), counts.getOrDefault(status, 0L));
        }
        out.writeEndObject();
    }

    private static void rate(JsonGenerator out, Optional<Rate> rate, int recentStarts) {
        Json.string(out, "rate", rate.map(Rate::toString));
        out.writeNumberProperty("recent_starts", recentStarts);
    }
}
