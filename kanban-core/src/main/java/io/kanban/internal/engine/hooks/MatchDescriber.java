package io.kanban.internal.engine.hooks;

import io.kanban.Event;
import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.TaskStatus;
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
    private static final int MOST_TITLE_CHARS = 120;

    private final Engine engine;
    private final Function<Run, RunLog> logs;

    /** @param run the run that the event ended, with its token */
    private record TaskFacts(
            TaskRow task,
            Map<String, Object> details,
            @Nullable Run run,
            @Nullable String token) {}

    MatchDescriber(Engine engine, Function<Run, RunLog> logs) {
        this.engine = engine;
        this.logs = logs;
    }

    /** Empty if what matched is gone, which means that another process has delivered it and a clean-up followed. */
    Optional<Notice> describe(HookMatch match) {
        BatchHistory.Settling settling = match.settling();
        if (settling != null) {
            return Optional.of(engine.read(context -> ofBatch(context, match, settling)));
        }
        long eventId = match.event().eventId();
        return match.event().taskId() == 0
                ? engine.read(context -> event(context, eventId)).map(event -> ofSchedule(match, event.data()))
                : engine.read(context -> event(context, eventId).map(event -> facts(context, event)))
                        .map(facts -> ofTask(match, facts));
    }

    private static Optional<Event> event(ReadContext context, long id) {
        return context.transaction.dao(EventDao.class).find(id);
    }

    private static TaskFacts facts(ReadContext context, Event event) {
        TaskRow task = context.task(event.taskId().orElseThrow());
        Optional<RunRow> run = context.runs.byIds(event.runId().stream().boxed().toList()).stream()
                .findFirst();
        return new TaskFacts(
                task,
                event.data(),
                run.map(context::view).orElse(null),
                run.map(row -> row.token).orElse(null));
    }

    private Notice ofTask(HookMatch match, TaskFacts facts) {
        TaskRow task = facts.task();
        TaskStatus status = Objects.requireNonNull(match.event().status());
        Object said = facts.details().get(status == TaskStatus.BLOCKED ? "reason" : "error");
        String cause = withoutToken(said == null ? null : said.toString(), facts.token());
        Run run = facts.run();
        String log =
                run == null ? null : logs.apply(run).tail(LOG_LINES, LOG_BYTES).orElse(null);
        Map<String, @Nullable Object> data = outline(task, status, cause);
        data.put("lane", task.lane());
        data.put("labels", task.definition.labels);
        data.put("batch", task.definition.batch);
        data.put("attempt", run == null ? null : run.number());
        data.put("log_tail", log == null ? null : end(Objects.requireNonNull(withoutToken(log, facts.token()))));
        String batch = task.definition.batch == null ? "" : " of batch " + task.definition.batch;
        return new Notice(
                match.kind(),
                match.event().at(),
                "Task " + name(task) + batch + " " + outcome(status, cause),
                Map.of("task", data));
    }

    private static Notice ofBatch(ReadContext context, HookMatch match, BatchHistory.Settling settling) {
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
            case "done" -> "is done";
            case "blocked" -> "waits for a person";
            default -> "failed";
        };
        StringBuilder text =
                new StringBuilder("Batch " + settling.batch() + " " + state + ": " + String.join(", ", counted));
        List<Map<String, @Nullable Object>> causes = new ArrayList<>();
        for (Map.Entry<Long, TaskStatus> cause : settling.causes()) {
            for (TaskRow task : context.tasks.read(List.of(cause.getKey()))) {
                String error = errorAt(context, task, match.event().eventId(), cause.getValue());
                if (causes.isEmpty()) {
                    text.append(". Task ").append(name(task)).append(' ').append(outcome(cause.getValue(), error));
                }
                causes.add(outline(task, cause.getValue(), error));
            }
        }
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("name", settling.batch());
        data.put("verdict", settling.verdict());
        data.put("counts", counts);
        data.put("causes", causes);
        return new Notice(match.kind(), match.event().at(), text.toString(), Map.of("batch", data));
    }

    /** The task's own error would not do, since a retry may have cleared it by now. */
    private static @Nullable String errorAt(ReadContext context, TaskRow task, long eventId, TaskStatus status) {
        List<Event> events =
                context.transaction.dao(EventDao.class).withDataLike(task.id, "%\"status\":\"" + status + "\"%");
        Optional<TaskFacts> facts = events.stream()
                .filter(event -> event.id() <= eventId && !event.kind().equals("edited"))
                .reduce((earlier, later) -> later)
                .map(event -> facts(context, event));
        Object said = facts.map(found -> found.details().get(status == TaskStatus.BLOCKED ? "reason" : "error"))
                .orElse(null);
        return said == null
                ? null
                : withoutToken(said.toString(), facts.orElseThrow().token());
    }

    private static Notice ofSchedule(HookMatch match, Map<String, Object> details) {
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        data.put("name", details.get("schedule"));
        for (String field : List.of("scheduled_at", "reason", "count")) {
            data.put(field, details.get(field));
        }
        return new Notice(
                match.kind(),
                match.event().at(),
                "Schedule " + details.get("schedule") + " skipped a firing: "
                        + details.getOrDefault("message", details.get("reason")),
                Map.of("schedule", data));
    }

    private static Map<String, @Nullable Object> outline(TaskRow task, TaskStatus status, @Nullable String cause) {
        Map<String, @Nullable Object> data = new LinkedHashMap<>();
        data.put("id", task.id);
        data.put("key", task.definition.key);
        data.put("title", task.definition.title);
        data.put("status", status.toString());
        data.put("error", status == TaskStatus.BLOCKED ? null : cause);
        data.put("question", status == TaskStatus.BLOCKED ? cause : null);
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

    /** A worker that prints its environment prints its token. */
    private static @Nullable String withoutToken(@Nullable String text, @Nullable String token) {
        return text == null || token == null ? text : text.replace(token, "[token]");
    }

    /** A log can hold any bytes, and the part of it that a server stores is not cut to the number of bytes asked for. */
    private static String end(String log) {
        int length = log.codePointCount(0, log.length());
        String end = length <= LOG_BYTES + 1 ? log : "…" + log.substring(log.offsetByCodePoints(0, length - LOG_BYTES));
        return Checks.storable(end, LOG_BYTES + 1);
    }
}
