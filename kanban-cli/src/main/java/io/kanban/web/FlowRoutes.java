package io.kanban.web;

import static io.kanban.web.Route.API;
import static io.kanban.web.Route.TASK;

import io.kanban.ClaimRef;
import io.kanban.CreatedTask;
import io.kanban.Task;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.WaitFields;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** The routes for subtasks, steps, waits, signals and progress. */
final class FlowRoutes {
    private FlowRoutes() {}

    private interface Relatives {
        Stream<Task> after(FlowBackend flows, long id, long cursor);
    }

    static List<Route> all() {
        return List.of(
                Route.post(TASK + "/subtasks", FlowRoutes::spawn, "token", "tasks"),
                page("subtasks", FlowBackend::subtasks),
                page("parents", FlowBackend::parents),
                Route.post(TASK + "/await", FlowRoutes::await, "token", "subtasks", "signal", "for", "name", "timeout"),
                Route.post(TASK + "/signals", FlowRoutes::signal, "name", "payload"),
                Route.post(TASK + "/steps", FlowRoutes::beginStep, "token", "name"),
                Route.post(TASK + "/steps/complete", FlowRoutes::finishStep, "token", "name", "output"),
                Route.post(TASK + "/progress", FlowRoutes::progress, "token", "done", "total", "note"),
                Route.get(API + "/progress", FlowRoutes::progressOfRunning));
    }

    private static Route page(String name, Relatives relatives) {
        return Route.get(
                TASK + "/" + name,
                call -> call.replyPage(
                        relatives.after(
                                flows(call),
                                call.id(),
                                call.query().count("start_after").orElse(0)),
                        call.query().limit(),
                        "start_after",
                        Task::id,
                        TaskJson::task),
                "start_after",
                "limit");
    }

    private static void spawn(Exchange call) throws IOException {
        RequestArguments body = call.body();
        if (body.value("tasks").isEmpty()) {
            throw Checks.invalid("tasks is missing");
        }
        List<CreatedTask> tasks = call.board()
                .claims()
                .spawnAll(claim(call, body), TaskRoutes.definitions(call.taskFields(), body.list("tasks")));
        call.http().status(tasks.stream().anyMatch(CreatedTask::created) ? 201 : 200);
        call.replyAll(tasks, TaskJson::created);
    }

    private static void await(Exchange call) throws IOException {
        RequestArguments body = call.body();
        call.reply(call.board().claims().await(claim(call, body), WaitFields.of(body)), FlowJson::answer);
    }

    private static void signal(Exchange call) throws IOException {
        RequestArguments body = call.body();
        long id = call.id();
        String name = body.requiredText("name");
        boolean first = call.tasks().signal(id, name, body.textOrJson("payload").orElse(null));
        call.reply(out -> FlowJson.signalled(out, id, name, first));
    }

    private static void beginStep(Exchange call) throws IOException {
        RequestArguments body = call.body();
        FlowBackend.BegunStep step = flows(call).beginStep(claim(call, body), body.requiredText("name"));
        call.reply(out -> {
            out.writeStartObject().writeStringProperty("key", step.key());
            out.writeBooleanProperty("replayed", step.output().isPresent());
            Json.string(out, "output", step.text());
            out.writeEndObject();
        });
    }

    private static void finishStep(Exchange call) throws IOException {
        RequestArguments body = call.body();
        byte[] output = body.textOrJson("output").orElse("").getBytes(StandardCharsets.UTF_8);
        flows(call).finishStep(claim(call, body), body.requiredText("name"), output, output.length);
        call.http().status(204);
    }

    private static void progress(Exchange call) throws IOException {
        RequestArguments body = call.body();
        call.board()
                .claims()
                .progress(
                        claim(call, body),
                        body.whole("done", 0, Long.MAX_VALUE).orElseThrow(() -> Checks.invalid("done is missing")),
                        body.whole("total", 0, Long.MAX_VALUE).orElse(null),
                        body.text("note").orElse(null));
        call.http().status(204);
    }

    private static void progressOfRunning(Exchange call) throws IOException {
        call.replyAll(List.copyOf(flows(call).progressOfRunning().entrySet()), (out, running) -> {
            out.writeStartObject().writeNumberProperty("id", running.getKey());
            FlowJson.progress(out.writeName("progress"), running.getValue());
            out.writeEndObject();
        });
    }

    private static ClaimRef claim(Exchange call, RequestArguments body) {
        return ClaimRef.of(call.id(), body.requiredText("token"));
    }

    private static FlowBackend flows(Exchange call) {
        return BoardInternals.of(call.board()).flows();
    }
}
