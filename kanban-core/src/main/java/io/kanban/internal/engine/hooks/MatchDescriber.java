package io.kanban.internal.engine.hooks;

import io.kanban.Event;
import io.kanban.EventKinds;
import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.dao.EventDao;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts matches into words and data. It reads the board and the logs, and takes no lock. */
final class MatchDescriber {
    private static final int LOG_LINES = 20;
    private static final int LOG_BYTES = 2_048;
    private static final int MOST_LABELS = 50;
    private static final int MOST_TITLE_CHARS = 120;

    private final Engine engine;
    private final Function<Run, RunLog> logs;

    /** A task with one of its events, and the run that the event ended. */
    private record TaskEvent(
            TaskRow task,
            Map<String, Object> details,
            @Nullable Run run,
            @Nullable String token) {
        /** The error, or the question if the task became blocked. */
        @Nullable
        String cause(TaskStatus status) {
            Object said = details.get(status == TaskStatus.BLOCKED ? "reason" : "error");
            return said == null ? null : withoutToken(said.toString());
        }

        /** A worker that prints its environment prints its token. */
        String withoutToken(String text) {
            return token == null ? text : text.replace(token, "[token]");
        }
    }

    MatchDescriber(Engine engine, Function<Run, RunLog> logs) {
        this.engine = engine;
        this.logs = logs;
    }

    /** Empty if what matched is gone, which means that another process has delivered it and a clean-up followed. */
    Optional<Notice> describe(HookMatch match) {
        BatchHistory.Settling settling = match.settling();
        if (settling != null) {
            return Optional.of(ofBatch(match, settling));
        }
        long eventId = match.event().eventId();
        return match.event().taskId() == 0
                ? engine.read(context -> events(context).find(eventId)).map(event -> ofSchedule(match, event.data()))
                : engine.read(context -> events(context).find(eventId).map(event -> withTask(context, event)))
                        .map(event -> ofTask(match, event));
    }

    private static EventDao events(ReadContext context) {
        return context.transaction.dao(EventDao.class);
    }

    private static TaskEvent withTask(ReadContext context, Event event) {
        Optional<RunRow> run = context.runs.byIds(event.runId().stream().boxed().toList()).stream()
                .findFirst();
        return new TaskEvent(
                context.task(event.taskId().orElseThrow()),
                event.data(),
                run.map(context::view).orElse(null),
                run.map(row -> row.token).orElse(null));
    }

    private Notice ofTask(HookMatch match, TaskEvent event) {
        TaskRow task = event.task();
        TaskStatus status = Objects.requireNonNull(match.event().status());
        String batch = task.definition.batch == null ? "" : " of batch " + task.definition.batch;
        return new Notice(
                match.kind(),
                match.event().at(),
                "Task " + name(task) + batch + " " + outcome(status, event.cause(status)),
                Map.of("task", taskData(event, status)));
    }

    private Notice ofBatch(HookMatch match, BatchHistory.Settling settling) {
        Map<String, Long> counts = new LinkedHashMap<>();
        List<String> counted = new ArrayList<>();
        for (TaskStatus status : TaskStatus.values()) {
            long count = settling.counts().getOrDefault(status, 0L);
            counts.put(status.toString(), count);
            if (count > 0) {
                counted.add(count + " " + status);
            }
        }
        String state = switch (settling.verdict()) {
            case BatchReader.DONE -> "is done";
            case BatchReader.BLOCKED -> "waits for a person";
            default -> "failed";
        };
        String firstCause = "";
        List<Map<String, @Nullable Object>> causes = new ArrayList<>();
        for (Map.Entry<Long, TaskStatus> cause : settling.causes()) {
            TaskStatus status = cause.getValue();
            TaskEvent event = engine.read(context -> lastMove(
                            context, cause.getKey(), status, match.event().eventId()))
                    .orElse(null);
            if (event != null) {
                if (causes.isEmpty()) {
                    firstCause = ". Task " + name(event.task()) + " " + outcome(status, event.cause(status));
                }
                causes.add(taskData(event, status));
            }
        }
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("name", settling.batch());
        data.put("verdict", settling.verdict());
        data.put("counts", counts);
        data.put("causes", causes);
        String text = "Batch " + settling.batch() + " " + state + ": " + String.join(", ", counted) + firstCause;
        return new Notice(match.kind(), match.event().at(), text, Map.of("batch", data));
    }

    /** The event that gave a task its status at that point. Its own error would not do, since a retry clears that. */
    private static Optional<TaskEvent> lastMove(ReadContext context, long task, TaskStatus status, long upToEventId) {
        return events(context).withDataLike(task, "%\"status\":\"" + status + "\"%").stream()
                .filter(event -> event.id() <= upToEventId)
                .reduce((earlier, later) -> later.kind().equals(EventKinds.EDITED) ? earlier : later)
                .map(event -> withTask(context, event));
    }

    private static Notice ofSchedule(HookMatch match, Map<String, Object> details) {
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        data.put("name", details.get("schedule"));
        for (String field : List.of("scheduled_at", "reason", "count")) {
            data.put(field, details.get(field));
        }
        return new Notice(
                match.kind(), match.event().at(), String.valueOf(details.get("message")), Map.of("schedule", data));
    }

    private Map<String, @Nullable Object> taskData(TaskEvent event, TaskStatus status) {
        TaskRow task = event.task();
        Run run = event.run();
        Optional<String> log = run == null ? Optional.empty() : logs.apply(run).tail(LOG_LINES, LOG_BYTES);
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        data.put("id", task.id);
        data.put("key", task.definition.key);
        data.put("title", task.definition.title);
        data.put("status", status.toString());
        data.put("error", status == TaskStatus.BLOCKED ? null : event.cause(status));
        data.put("question", status == TaskStatus.BLOCKED ? event.cause(status) : null);
        data.put("lane", task.lane());
        data.put("labels", task.definition.labels.stream().limit(MOST_LABELS).toList());
        data.put("batch", task.definition.batch);
        data.put("attempt", run == null ? null : run.number());
        data.put("log_tail", log.map(text -> end(event.withoutToken(text))).orElse(null));
        return data;
    }

    private static String name(TaskRow task) {
        return task.id + " (" + Checks.storable(task.definition.title, MOST_TITLE_CHARS) + ")";
    }

    private static String outcome(TaskStatus status, @Nullable String cause) {
        String words = switch (status) {
            case FAILED -> "failed";
            case REVIEW, TRIAGE -> "is in " + status;
            case CANCELLED, SKIPPED -> "was " + status;
            default -> "is " + status;
        };
        return cause == null || cause.isBlank() ? words : words + ": " + cause;
    }

    /** A log can hold any bytes, and the part of it that a server stores is not cut to the number of bytes asked for. */
    private static String end(String log) {
        int length = log.codePointCount(0, log.length());
        String end = length <= LOG_BYTES + 1 ? log : "…" + log.substring(log.offsetByCodePoints(0, length - LOG_BYTES));
        return Checks.storable(end, LOG_BYTES + 1);
    }
}
