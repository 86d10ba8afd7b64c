package io.kanban.format.summary;

import io.kanban.Board;
import io.kanban.NotFoundException;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.BoardInternals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** How a batch, or the whole board, went. It keeps ids, and reads the details as it prints them. */
public final class Report {
    private static final int TAIL_LINES = 10;
    private static final int TAIL_BYTES = 4_096;

    /**
     * A task that ended badly by itself, not because of another.
     *
     * @param skipped how many tasks were skipped below it
     */
    record Root(Task task, Optional<Run> lastRun, Optional<String> logTail, int skipped) {}

    final @Nullable String batch;
    final Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
    private final Board board;
    private final List<Long> failed = new ArrayList<>();

    private final List<Long> waiting = new ArrayList<>();
    private final SkipCounts skips = new SkipCounts();
    private final Set<Long> skipped = new HashSet<>();
    private @Nullable Instant first;
    private @Nullable Instant last;
    private boolean linked;
    private long recovered;
    private CriticalPath path;

    private Report(Board board, @Nullable String batch) {
        this.board = board;
        this.batch = batch;
        this.path = CriticalPath.none(board.tasks());
    }

    /** The report on a batch, archived tasks included; or, with null, on every task that is not archived. */
    public static Report of(Board board, @Nullable String batch) {
        TaskQuery query =
                TaskQuery.builder().batch(batch).includeArchived(batch != null).build();
        if (batch != null) {
            requireBatch(board, batch);
        }
        Report report = new Report(board, batch);
        board.tasks().list(query).forEachOrdered(report::add);
        Instant now = BoardInternals.of(board).now();
        if (report.counts.keySet().stream().anyMatch(status -> !status.isFinal())) {
            report.last = now;
        }
        if (report.linked) {
            report.path = CriticalPath.among(board.tasks(), query, now);
        }
        return report;
    }

    /** Throws {@link NotFoundException} unless some task is in the batch. */
    public static void requireBatch(Board board, String batch) {
        if (!hasBatch(board, batch)) {
            throw new NotFoundException("no_batch", noBatch(batch), null);
        }
    }

    /** For a command to which a mistyped batch is no error, but would look like one without a match. */
    public static void noticeMissingBatch(CommandContext call, @Nullable String batch) {
        if (batch != null && !hasBatch(call.board(), batch)) {
            call.notice(noBatch(batch));
        }
    }

    private static boolean hasBatch(Board board, String batch) {
        TaskQuery any =
                TaskQuery.builder().batch(batch).includeArchived(true).limit(1).build();
        return board.tasks().list(any).findAny().isPresent();
    }

    private static String noBatch(String batch) {
        return "there is no batch '" + batch + "'";
    }

    public void print(Output out, boolean json) {
        if (json) {
            out.json(this::json);
        } else {
            new ReportPage(this, out).print();
        }
    }

    /** One object. */
    public void json(JsonGenerator out) {
        out.writeStartObject();
        out.writeStringProperty("batch", batch);
        out.writeNumberProperty(
                "total", counts.values().stream().mapToLong(Long::longValue).sum());
        BoardJson.counts(out, counts);
        Json.seconds(out, "elapsed_seconds", elapsed().orElse(null));
        out.writeNumberProperty("recovered", recovered);
        out.writeArrayPropertyStart("failures");
        roots(rootIds()).forEachOrdered(root -> failure(out, root));
        out.writeEndArray();
        Json.ids(out, "needs_person", waiting);
        out.writeArrayPropertyStart("critical_path");
        path.steps().forEachOrdered(step -> {
            out.writeStartObject().writeNumberProperty("id", step.task().id());
            Json.string(out, "key", step.task().key());
            out.writeStringProperty("title", step.task().title());
            Json.seconds(out, "seconds", step.took());
            out.writeEndObject();
        });
        out.writeEndArray();
        Json.seconds(out, "critical_path_seconds", path.length() == 0 ? null : path.total());
        out.writeEndObject();
    }

    /** From the first creation to the last end, or to now while anything is unfinished. */
    Optional<Duration> elapsed() {
        return first == null || last == null || last.isBefore(first)
                ? Optional.empty()
                : Optional.of(Duration.between(first, last));
    }

    /** How many tasks are done after a failed attempt. */
    long recovered() {
        return recovered;
    }

    CriticalPath path() {
        return path;
    }

    /** The tasks that are blocked, in review or in triage. */
    List<Long> waiting() {
        return waiting;
    }

    Task task(long id) {
        return board.tasks().get(id);
    }

    /** The failed tasks, and then whatever else caused a skip: a cancelled task, or one that the report leaves out. */
    List<Long> rootIds() {
        Set<Long> roots = new LinkedHashSet<>(failed);
        skips.parents().stream()
                .filter(id -> !skipped.contains(id) && !roots.contains(id))
                .sorted()
                .filter(id -> endedBadly(task(id).status()))
                .toList()
                .forEach(roots::add);
        return List.copyOf(roots);
    }

    Stream<Root> roots(List<Long> ids) {
        Map<Long, Integer> below = skips.below(ids);
        return ids.stream().map(id -> root(id, below.getOrDefault(id, 0)));
    }

    private Root root(long id, int skippedBelow) {
        List<Run> runs = board.tasks().runs(id);
        Optional<Run> lastRun = runs.isEmpty() ? Optional.empty() : Optional.of(runs.get(runs.size() - 1));
        return new Root(
                task(id),
                lastRun,
                lastRun.flatMap(run -> RunLog.of(board, run).tail(TAIL_LINES, TAIL_BYTES)),
                skippedBelow);
    }

    private static boolean endedBadly(TaskStatus status) {
        return status.isFinal() && status != TaskStatus.DONE;
    }

    private static void failure(JsonGenerator out, Root root) {
        out.writeStartObject();
        TaskJson.task(out.writeName("task"), root.task());
        out.writeName("run");
        root.lastRun().ifPresentOrElse(run -> TaskJson.run(out, run), out::writeNull);
        Json.string(out, "log_tail", root.logTail());
        out.writeNumberProperty("skipped", root.skipped());
        out.writeEndObject();
    }

    private void add(Task task) {
        counts.merge(task.status(), 1L, Long::sum);
        linked |= !task.after().isEmpty() || !task.afterAny().isEmpty();
        if (first == null || task.createdAt().isBefore(first)) {
            first = task.createdAt();
        }
        task.finishedAt().filter(end -> last == null || end.isAfter(last)).ifPresent(end -> last = end);
        switch (task.status()) {
            case FAILED -> failed.add(task.id());
            case BLOCKED, REVIEW, TRIAGE -> waiting.add(task.id());
            case DONE -> recovered += task.attempts() > 0 ? 1 : 0;
            case SKIPPED -> {
                skipped.add(task.id());
                task.after().forEach(parent -> skips.link(parent, task.id()));
            }
            default -> {}
        }
    }
}
