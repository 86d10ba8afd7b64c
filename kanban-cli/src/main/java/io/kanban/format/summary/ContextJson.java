package io.kanban.format.summary;

import io.kanban.Comment;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskFlow;
import io.kanban.TaskStatus;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.core.JsonGenerator;

/** A task's context as JSON. It has only the fields that a worker needs, under the names that they have elsewhere. */
final class ContextJson {
    private final ContextDocument.Facts facts;
    private final SizeBudget budget;
    private final Map<String, Integer> omitted = new LinkedHashMap<>();

    ContextJson(ContextDocument.Facts facts, SizeBudget budget) {
        this.facts = facts;
        this.budget = budget;
    }

    void write(JsonGenerator out) {
        out.writeStartObject();
        task(out.writeName("task"), facts.task());
        list(out, "parents", facts.parents(), facts.parentCount(), this::parent);
        list(out, "subtasks", facts.subtasks(), facts.subtaskCount(), this::parent);
        TaskFlow flow = facts.flow();
        list(out, "steps", flow.steps(), flow.steps().size(), FlowJson::step);
        list(out, "waits", flow.waits(), flow.waits().size(), FlowJson::storedWait);
        list(out, "signals", facts.signals(), flow.signals().size(), this::signal);
        FlowJson.progress(out.writeName("progress"), flow.progress().orElse(null));
        list(out, "runs", facts.runs(), facts.runs().size(), this::run);
        Json.string(out, "log_tail", facts.logTail().map(budget::ending));
        list(out, "comments", facts.comments(), facts.comments().size(), this::comment);
        list(out, "attachments", facts.attachments(), facts.attachments().size(), TaskJson::attachment);
        out.writeBooleanProperty("truncated", budget.hasCut());
        out.writeObjectPropertyStart("omitted");
        omitted.forEach((name, count) -> out.writeNumberProperty(name, count.intValue()));
        out.writeEndObject().writeEndObject();
    }

    private <T> void list(JsonGenerator out, String name, List<T> all, int total, BiConsumer<JsonGenerator, T> shape) {
        List<T> shown = budget.latest(all, total);
        Json.array(out, name, shown, shape);
        omitted.put(name, total - shown.size());
    }

    private void task(JsonGenerator out, Task task) {
        start(out, task.id(), task.key(), task.title(), task.status());
        out.writeStringProperty("lane", task.lane());
        Json.number(out, "spawner", task.spawner());
        Json.string(out, "body", task.body().map(budget::own));
        Json.string(out, "payload", task.payload().map(budget::own));
        Json.string(out, "result", task.result().map(budget::text));
        out.writeNumberProperty("attempts", task.attempts());
        out.writeNumberProperty("max_attempts", task.maxAttempts());
        out.writeBooleanProperty("review", task.review());
        Json.string(out, "verify", task.verify().map(budget::text));
        Json.string(out, "last_error", task.lastError().map(budget::ending));
        out.writeEndObject();
    }

    private void parent(JsonGenerator out, ContextDocument.Parent parent) {
        start(out, parent.id(), parent.key(), parent.title(), parent.status());
        Json.string(out, "result", budget.result(parent));
        out.writeEndObject();
    }

    private void signal(JsonGenerator out, ContextDocument.Signal signal) {
        out.writeStartObject()
                .writeStringProperty("name", signal.name())
                .writeStringProperty("sender", signal.sender());
        Json.string(out, "payload", budget.payload(signal));
        out.writeEndObject();
    }

    private void start(JsonGenerator out, long id, Optional<String> key, String title, TaskStatus status) {
        out.writeStartObject().writeNumberProperty("id", id);
        Json.string(out, "key", key);
        out.writeStringProperty("title", budget.title(title));
        out.writeStringProperty("status", status.toString());
    }

    private void run(JsonGenerator out, Run run) {
        out.writeStartObject().writeNumberProperty("number", run.number());
        Json.string(out, "outcome", run.outcome());
        Json.number(out, "exit_code", run.exitCode());
        Json.string(out, "error", run.error().map(budget::ending));
        Json.string(out, "result", run.result().map(budget::text));
        out.writeEndObject();
    }

    private void comment(JsonGenerator out, Comment comment) {
        out.writeStartObject().writeStringProperty("author", comment.author());
        out.writeStringProperty("kind", facts.kindOf(comment));
        out.writeStringProperty("text", budget.text(comment.text()));
        Json.time(out, "created_at", comment.createdAt());
        out.writeEndObject();
    }
}
