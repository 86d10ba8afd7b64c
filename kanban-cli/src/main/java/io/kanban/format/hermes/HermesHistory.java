package io.kanban.format.hermes;

import io.kanban.TaskStatus;
import io.kanban.format.field.Numbers;
import io.kanban.format.field.Values;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.ImportRow.PastAttachment;
import io.kanban.internal.spi.ImportRow.PastComment;
import io.kanban.internal.spi.ImportRow.PastEvent;
import io.kanban.internal.spi.ImportRow.PastRun;
import io.kanban.internal.text.Checks;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs, comments, events and attachments of one Hermes task. */
final class HermesHistory {
    private static final String SOMEBODY = "hermes";
    private static final Set<String> STOPS = Set.of("blocked", "scheduled", "gave_up", "spawn_auto_blocked");
    private static final Set<String> STATUSES =
            Stream.of(TaskStatus.values()).map(TaskStatus::toString).collect(Collectors.toUnmodifiableSet());

    private final Instant created;
    private final Map<String, Integer> runNumbers = new HashMap<>();
    private final List<PastRun> runs = new ArrayList<>();
    private final List<PastComment> comments = new ArrayList<>();
    private final List<PastEvent> events = new ArrayList<>();
    private final List<PastAttachment> attachments = new ArrayList<>();
    private final List<Map<String, Object>> missingAttachments = new ArrayList<>();
    private @Nullable String lastSummary;

    /** A row without a time is dated {@code created}. */
    HermesHistory(HermesDatabase database, String taskId, Instant created) throws SQLException {
        this.created = created;
        database.rows("task_runs", taskId).forEach(this::addRun);
        database.rows("task_comments", taskId).forEach(this::addComment);
        database.rows("task_events", taskId).forEach(this::addEvent);
        database.rows("task_attachments", taskId).forEach(row -> addAttachment(database, row));
        events.sort(Comparator.comparing(PastEvent::at));
    }

    ImportRow.History history() {
        return new ImportRow.History(runs, comments, events, attachments);
    }

    /** The rows of the attachments whose files were not found. */
    List<Map<String, Object>> missingAttachments() {
        return missingAttachments;
    }

    /** The summary of the last successful run. */
    @Nullable
    String lastSummary() {
        return lastSummary;
    }

    Instant lastChange() {
        return events.isEmpty() ? created : events.get(events.size() - 1).at();
    }

    /** Why the task was last stopped. Hermes records that only in an event. */
    Optional<String> stopReason() {
        return events.stream()
                .filter(event -> STOPS.contains(event.kind()))
                .reduce((earlier, later) -> later)
                .map(event -> event.data().getOrDefault("reason", event.data().get("error")))
                .map(Object::toString);
    }

    private void addRun(HermesRecord row) {
        runNumbers.put(String.valueOf(row.takeText("id")), runs.size() + 1);
        Instant started = row.takeTime("started_at", created);
        Instant ended = row.takeTime("ended_at");
        String outcome = ended == null && row.text("outcome") == null ? "interrupted" : outcome(row);
        if (ended == null) {
            ended = row.takeTime("last_heartbeat_at", started);
        }
        if (outcome.equals("completed")) {
            lastSummary = row.text("summary");
        }
        String lock = Objects.requireNonNullElse(row.text("claim_lock"), "");
        runs.add(new PastRun(
                row.takeName("profile", SOMEBODY),
                lock.indexOf(':') > 0 ? lock.substring(0, lock.indexOf(':')) : "unknown",
                row.take("worker_pid", value -> Numbers.whole("worker_pid", value)),
                outcome,
                row.takeText("error"),
                started,
                ended));
        // A run here has no summary or metadata, so an event keeps them, with Hermes's own word for the outcome.
        events.add(new PastEvent("hermes_run", SOMEBODY, ended, runs.size(), flat(row.rest())));
    }

    private static String outcome(HermesRecord row) {
        String outcome = String.valueOf(row.text(row.text("outcome") != null ? "outcome" : "status"));
        if (outcome.equals("gave_up")) {
            outcome = String.valueOf(row.object("metadata")
                    .map(data -> data.get("trigger_outcome"))
                    .orElse(null));
        }
        return switch (outcome) {
            case "completed", "failed", "crashed", "timed_out", "spawn_failed", "blocked", "released" -> outcome;
            case "done" -> "completed";
            case "reclaimed" -> "released";
            case "stale" -> "expired";
            case "scheduled" -> "blocked";
            case "rate_limited" -> "deferred";
            default -> "failed";
        };
    }

    private void addComment(HermesRecord row) {
        comments.add(new PastComment(
                row.takeName("author", SOMEBODY),
                Checks.text("a comment", Objects.requireNonNullElse(row.takeText("body"), "")),
                row.takeTime("created_at", created)));
    }

    private void addEvent(HermesRecord row) {
        row.takeText("id");
        String kind = row.takeName("kind", "unknown");
        Instant at = row.takeTime("created_at", lastChange());
        Integer run = runNumbers.get(row.takeText("run_id"));
        Map<String, Object> data = new LinkedHashMap<>();
        row.object("payload").ifPresent(members -> {
            data.putAll(flat(members));
            row.takeText("payload");
        });
        data.putAll(flat(row.rest()));
        events.add(new PastEvent(kind, SOMEBODY, at, run, data));
    }

    /**
     * Fits the data to our events, which hold only text, whole numbers and flags, and whose {@code status} must be one
     * of our statuses.
     */
    private static Map<String, Object> flat(Map<?, ?> members) {
        Map<String, Object> data = new LinkedHashMap<>();
        members.forEach((key, value) -> {
            boolean foreign = key.equals("status")
                    && (members.containsKey("outcome") || !STATUSES.contains(String.valueOf(value)));
            String name = foreign ? "hermes_status" : storable(key.toString());
            if (value instanceof Integer || value instanceof Long) {
                data.put(name, ((Number) value).longValue());
            } else if (value != null) {
                data.put(name, value instanceof Boolean ? value : storable(Values.textOrJson(value)));
            }
        });
        return data;
    }

    /** A JSON escape can spell a NUL or half a surrogate pair. */
    private static String storable(String text) {
        return Checks.storable(text, Integer.MAX_VALUE);
    }

    private void addAttachment(HermesDatabase database, HermesRecord row) {
        Long place = row.take("kanban_file", Long.class::cast);
        if (place == null) {
            missingAttachments.add(row.rest());
            return;
        }
        String given = HermesFiles.baseName(row.takeName("filename", "")).replaceAll("^\\.*$", "attachment");
        String name = given;
        for (int copy = 2; isTaken(name); copy++) {
            name = copy + "-" + given;
        }
        attachments.add(new PastAttachment(
                name, row.takeName("uploaded_by", SOMEBODY), row.takeTime("created_at", created), () -> {
                    try {
                        return database.file(place);
                    } catch (SQLException e) {
                        throw HermesSource.unreadable(e);
                    }
                }));
    }

    private boolean isTaken(String name) {
        return attachments.stream().anyMatch(attachment -> attachment.name().equals(name));
    }
}
