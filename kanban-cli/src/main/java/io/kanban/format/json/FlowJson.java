package io.kanban.format.json;

import io.kanban.Progress;
import io.kanban.Task;
import io.kanban.TaskFlow;
import io.kanban.TaskStatus;
import io.kanban.WaitAnswer;
import io.kanban.internal.spi.FlowBackend;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes subtasks, results, steps, waits, signals and progress as JSON. */
public final class FlowJson {
    private FlowJson() {}

    /** Adds fields to an object that is open. */
    public static void fields(JsonGenerator out, Task task, TaskFlow flow) {
        Json.number(out, "spawner", task.spawner());
        out.writeBooleanProperty("suspended", task.suspended());
        out.writeObjectPropertyStart("subtasks");
        flow.subtasks().forEach((status, count) -> out.writeNumberProperty(status.toString(), count));
        out.writeEndObject();
        Json.array(out, "steps", flow.steps(), FlowJson::step);
        Json.array(out, "waits", flow.waits(), FlowJson::storedWait);
        Json.array(out, "signals", flow.signals(), FlowJson::signal);
        progress(out.writeName("progress"), flow.progress().orElse(null));
    }

    /** How far a task has come and what it waits for now, without its past. */
    public static void standing(JsonGenerator out, TaskFlow flow) {
        out.writeStartObject().writeObjectPropertyStart("subtasks");
        flow.subtasks().forEach((status, count) -> out.writeNumberProperty(status.toString(), count));
        out.writeEndObject();
        Json.array(
                out,
                "waits",
                flow.waits().stream()
                        .filter(wait -> wait.state().equals("pending"))
                        .toList(),
                FlowJson::storedWait);
        progress(out.writeName("progress"), flow.progress().orElse(null));
        out.writeEndObject();
    }

    /** A result is given only once it is accepted. */
    public static void result(JsonGenerator out, Task task) {
        out.writeStartObject().writeNumberProperty("id", task.id());
        Json.string(out, "key", task.key());
        out.writeStringProperty("status", task.status().toString());
        Json.string(out, "result", acceptedResult(task));
        out.writeEndObject();
    }

    public static Optional<String> acceptedResult(Task task) {
        return task.result().filter(text -> task.status() == TaskStatus.DONE);
    }

    public static void answer(JsonGenerator out, WaitAnswer answer) {
        out.writeStartObject();
        answerFields(out, answer);
        out.writeEndObject();
    }

    /** Whoever is told that a wait is pending has been suspended for it. */
    public static void answerFields(JsonGenerator out, WaitAnswer answer) {
        out.writeStringProperty("state", answer.isPending() ? "suspended" : answer.state());
        Json.string(out, "payload", answer.payload());
    }

    public static void signalled(JsonGenerator out, long id, String name, boolean first) {
        out.writeStartObject().writeNumberProperty("id", id).writeStringProperty("name", name);
        out.writeBooleanProperty("first", first).writeEndObject();
    }

    public static void spawned(JsonGenerator out, FlowBackend.Spawned spawned) {
        out.writeStartObject();
        out.writeNumberProperty("created", spawned.summary().created());
        out.writeNumberProperty("existing", spawned.summary().existing());
        Json.ids(out, "ids", spawned.ids());
        out.writeEndObject();
    }

    public static void progress(JsonGenerator out, @Nullable Progress progress) {
        if (progress == null) {
            out.writeNull();
            return;
        }
        out.writeStartObject().writeNumberProperty("done", progress.done());
        Json.number(out, "total", progress.total());
        Json.string(out, "note", progress.note());
        Json.time(out, "at", progress.at());
        out.writeEndObject();
    }

    public static void step(JsonGenerator out, TaskFlow.Step step) {
        out.writeStartObject().writeStringProperty("name", step.name());
        Json.time(out, "started_at", step.startedAt());
        Json.time(out, "finished_at", step.finishedAt().orElse(null));
        out.writeEndObject();
    }

    public static void storedWait(JsonGenerator out, TaskFlow.StoredWait wait) {
        out.writeStartObject();
        Json.string(out, "name", wait.name());
        out.writeStringProperty("kind", wait.kind());
        Json.string(out, "signal", wait.signal());
        out.writeStringProperty("state", wait.state());
        Json.time(out, "started_at", wait.startedAt());
        Json.time(out, "until", wait.until().orElse(null));
        out.writeEndObject();
    }

    private static void signal(JsonGenerator out, TaskFlow.Signal signal) {
        out.writeStartObject()
                .writeStringProperty("name", signal.name())
                .writeStringProperty("sender", signal.sender());
        Json.time(out, "sent_at", signal.sentAt());
        out.writeEndObject();
    }
}
