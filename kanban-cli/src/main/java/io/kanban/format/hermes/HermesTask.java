package io.kanban.format.hermes;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.JsonValues;
import io.kanban.format.field.Numbers;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates one Hermes task into ours. Values for which we have no field are kept in the payload. */
final class HermesTask {
    private final HermesDatabase database;
    private final HermesRecord row;
    private final String id;
    private final Instant created;
    private final HermesHistory history;

    HermesTask(HermesDatabase database, HermesRecord row, String id, Instant now) throws SQLException {
        this.database = database;
        this.row = row;
        this.id = id;
        this.created = row.takeTime("created_at", now);
        this.history = new HermesHistory(database, id, created);
    }

    int missingAttachments() {
        return history.missingAttachments().size();
    }

    /** Completes {@code task} with this one's definition. */
    ImportRow translate(String place, NewTask.Builder task) throws SQLException {
        String title = row.take("title", value -> Checks.title(value.toString()));
        task.key(key(id))
                .title(title != null ? title : standInTitle())
                .body(row.takeText("body"))
                .lane(row.takeName("assignee", "default"));
        row.take("tenant", value -> task.label("tenant:" + Checks.name("tenant", value.toString())));
        row.take("priority", value -> task.priority(Numbers.smallWhole("priority", value)));
        row.take("max_retries", value -> task.maxAttempts(Numbers.smallWhole("max_retries", value)));
        row.read("max_runtime_seconds", value -> task.timeout(Numbers.seconds("max_runtime_seconds", value)));
        for (HermesRecord parent : database.parents(id)) {
            String key = key(String.valueOf(parent.text("id")));
            if ("archived".equals(parent.text("status"))) {
                task.afterAny(key);
            } else {
                task.after(key);
            }
        }
        ImportRow.Past past = past();
        return new ImportRow(place, null, task.payload(payload()).build(), past);
    }

    private static String key(String id) {
        return Checks.isId(id) ? "t_" + id : id;
    }

    /** For a title that is blank or too long. The payload keeps the original. */
    private String standInTitle() {
        String title = Objects.requireNonNullElse(row.text("title"), "").strip();
        return title.isEmpty() ? id : Checks.storable(title, Checks.MAX_LINE_CHARS);
    }

    private ImportRow.Past past() {
        String hermesStatus = String.valueOf(row.takeText("status"));
        TaskStatus status = status(hermesStatus);
        Instant finished = status.isFinal() ? row.takeTime("completed_at", history.lastChange()) : null;
        String result = row.takeText("result");
        if (result == null && (status == TaskStatus.DONE || status == TaskStatus.REVIEW)) {
            result = history.lastSummary();
        }
        Integer failures = row.read("consecutive_failures", value -> Numbers.smallWhole("consecutive_failures", value));
        String error = status == TaskStatus.BLOCKED ? blockReason(hermesStatus) : row.text("last_failure_error");
        return new ImportRow.Past(
                status,
                result == null ? null : Checks.text("result", result),
                failures == null ? 0 : Math.max(0, failures),
                error,
                hermesStatus.equals("archived"),
                created,
                history.lastChange(),
                finished,
                history.history());
    }

    /**
     * An unknown status becomes blocked, so that the task neither runs nor counts as ended until a person has looked.
     */
    private TaskStatus status(String hermesStatus) {
        return switch (hermesStatus) {
            case "triage", "todo", "ready", "review", "done" -> TaskStatus.parse(hermesStatus);
            case "running" -> TaskStatus.READY;
            case "archived" -> row.text("completed_at") != null ? TaskStatus.DONE : TaskStatus.CANCELLED;
            default -> TaskStatus.BLOCKED;
        };
    }

    private String blockReason(String hermesStatus) {
        Optional<String> reason = history.stopReason();
        return switch (hermesStatus) {
            case "blocked" ->
                reason.orElse(Objects.requireNonNullElse(row.text("last_failure_error"), "blocked in Hermes"));
            case "scheduled" -> "scheduled" + reason.map(text -> ": " + text).orElse("");
            default -> "its status in Hermes was " + InputErrors.quoted(hermesStatus);
        };
    }

    private @Nullable String payload() throws SQLException {
        Map<String, Object> kept = new LinkedHashMap<>(row.rest());
        kept.values().removeIf(""::equals);
        List<HermesRecord> subscriptions = database.rows("kanban_notify_subs", id);
        if (!subscriptions.isEmpty()) {
            kept.put(
                    "notify_subs",
                    subscriptions.stream().map(HermesRecord::rest).toList());
        }
        if (missingAttachments() > 0) {
            kept.put("missing_attachments", history.missingAttachments());
        }
        return kept.isEmpty() ? null : JsonValues.compact(kept);
    }
}
