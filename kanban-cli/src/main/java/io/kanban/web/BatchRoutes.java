package io.kanban.web;

import static io.kanban.web.Route.API;

import io.kanban.Batch;
import io.kanban.Board;
import io.kanban.BulkChange;
import io.kanban.Cleanup;
import io.kanban.Maintenance;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.TaskFields;
import io.kanban.format.json.BatchJson;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.internal.spi.Batches;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The routes for batches, and those that act on all of a filter's matches. */
final class BatchRoutes {
    private static final List<String> SCOPE = List.of("batch", "lane", "label");
    private static final List<String> SCOPE_AND_STATUS = List.of("batch", "lane", "label", "status");
    private static final Duration USUAL_WAIT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
    private static final Duration USUAL_AGE = Duration.ofDays(30);
    private static final int USUAL_LINES = 100;
    private static final int MOST_LINES = 10_000;

    /** A page of logs is held in memory, so each is cut to this size. */
    private static final int LOG_BYTES = 32 << 10;

    private final Board views;
    private final WaitingRequests waiters;

    private interface Change {
        BulkChange make(Exchange call, TaskQuery matches) throws IOException;
    }

    private record LogEnd(long taskId, Optional<String> key, Run run, Optional<String> text) {}

    BatchRoutes(Board views, WaitingRequests waiters) {
        this.views = views;
        this.waiters = waiters;
    }

    List<Route> all() {
        return List.of(
                Route.get(API + "/batches", this::list, "pipeline", "start_after", "limit"),
                Route.get(
                        API + "/batches/{name}",
                        call -> call.reply(call.tasks().batch(call.http().pathParam("name")), BatchJson::batch)),
                bulk("cancel", (call, matches) -> {
                    call.body();
                    return call.tasks().cancelAll(matches);
                }),
                bulk(
                        "retry",
                        (call, matches) -> call.tasks().retryAll(matches, MoveRoutes.retryOptions(call.body())),
                        "force",
                        "downstream",
                        "fresh"),
                bulk("archive", (call, matches) -> {
                    call.body();
                    return call.tasks().archiveAll(matches);
                }),
                bulk("edit", BatchRoutes::edit),
                Route.get(API + "/wait", this::await, "batch", "lane", "label", "timeout"),
                Route.get(
                        API + "/logs",
                        BatchRoutes::logs,
                        "batch",
                        "lane",
                        "label",
                        "status",
                        "tail",
                        "start_after",
                        "limit"),
                new Route("POST", API + "/gc", SCOPE, List.of("older_than", "dry_run"), BatchRoutes::gc));
    }

    /** The tasks that {@code batch}, {@code lane} and {@code label} choose; empty if none of the three is given. */
    static Optional<TaskQuery.Builder> scope(Exchange call) {
        if (SCOPE.stream().allMatch(name -> call.query().all(name).isEmpty())) {
            return Optional.empty();
        }
        TaskQuery.Builder scope = call.query().scope();
        scope.build().batch().ifPresent(batch -> Batches.require(call.tasks(), batch));
        return Optional.of(scope);
    }

    /** A request that has lost its parameters must not be taken to mean the whole board. */
    private static TaskQuery.Builder matches(Exchange call) {
        TaskQuery.Builder matches = scope(call)
                .or(() -> call.query().statuses().isEmpty() ? Optional.empty() : Optional.of(TaskQuery.builder()))
                .orElseThrow(() -> Checks.invalid("the filter is missing: give batch, lane or label in the query"));
        call.query().statuses().forEach(matches::status);
        return matches;
    }

    private static Route bulk(String verb, Change change, String... fields) {
        return new Route(
                "POST",
                API + "/bulk/" + verb,
                SCOPE_AND_STATUS,
                List.of(fields),
                call -> call.reply(change.make(call, matches(call).build()), BatchJson::change));
    }

    private void list(Exchange call) throws IOException {
        long after = call.query().number("start_after", 1, Long.MAX_VALUE).orElse(Long.MAX_VALUE);
        String pipeline = call.query().text("pipeline");
        call.replyPage(
                pipeline == null
                        ? views.tasks().batches(after)
                        : BoardInternals.of(views).overviews().batchesOf(pipeline, after),
                call.query().limit(),
                "start_after",
                Batch::firstTaskId,
                BatchJson::batch);
    }

    private static BulkChange edit(Exchange call, TaskQuery matches) throws IOException {
        Map<String, @Nullable Object> fields =
                RequestArguments.strict("the body", call.json()).all();
        if (fields.isEmpty()) {
            throw Checks.invalid("the body has no field to change");
        }
        TaskFields reader = call.taskFields();
        // This finds a bad field even if nothing matches.
        reader.change(NewTask.builder(), fields);
        return call.tasks().editAll(matches, draft -> reader.change(draft, fields));
    }

    private void await(Exchange call) throws IOException {
        String given = call.query().text("timeout");
        Duration timeout = given == null ? USUAL_WAIT : Durations.parse("timeout", given);
        if (timeout.compareTo(LONGEST_WAIT) > 0) {
            throw Checks.invalid("timeout may be at most 5m; ask again to wait longer");
        }
        TaskQuery matches = matches(call).build();
        call.reply(waiters.during(() -> call.tasks().await(matches, timeout)), BoardJson::waitResult);
    }

    private static void logs(Exchange call) throws IOException {
        int lines = (int) call.query().number("tail", 1, MOST_LINES).orElse(USUAL_LINES);
        TaskQuery matches = matches(call)
                .includeArchived(true)
                .startAfter(call.query().count("start_after").orElse(0))
                .build();
        call.replyPage(
                call.tasks().list(matches).flatMap(task -> logEnd(call, task, lines).stream()),
                call.query().limit(),
                "start_after",
                LogEnd::taskId,
                BatchRoutes::write);
    }

    private static Optional<LogEnd> logEnd(Exchange call, Task task, int lines) {
        return call.tasks().runs(task.id()).stream()
                .reduce((earlier, later) -> later)
                .map(run -> new LogEnd(
                        task.id(), task.key(), run, call.tasks().log(run).tail(lines, LOG_BYTES)));
    }

    private static void write(JsonGenerator out, LogEnd log) {
        out.writeStartObject().writeNumberProperty("task_id", log.taskId());
        Json.string(out, "key", log.key());
        out.writeNumberProperty("attempt", log.run().number());
        Json.string(out, "outcome", log.run().outcome());
        Json.string(out, "text", log.text());
        out.writeEndObject();
    }

    private static void gc(Exchange call) throws IOException {
        RequestArguments body = call.body();
        Duration age = body.duration("older_than").orElse(USUAL_AGE);
        boolean dryRun = body.flag("dry_run");
        Maintenance care = call.board().maintenance();
        Cleanup cleanup = scope(call)
                .map(TaskQuery.Builder::build)
                .map(filter -> dryRun ? care.previewFullGc(age, filter) : care.fullGc(age, filter))
                .orElseGet(() -> dryRun ? care.previewFullGc(age) : care.fullGc(age));
        call.reply(out -> BatchJson.cleanup(out, cleanup, dryRun, cleanup.databaseBytes(), cleanup.scrubbed()));
    }
}
