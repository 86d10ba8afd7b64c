package io.kanban.mcp;

import io.kanban.Task;
import io.kanban.format.json.Json;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/**
 * Writes the tools' replies. They take up room in an agent's context window, so they hold only what it needs next, and
 * leave out fields that are not set.
 */
final class ToolReplies {
    private ToolReplies() {}

    static String object(Consumer<JsonGenerator> fields) {
        return Json.text(out -> {
            out.writeStartObject();
            fields.accept(out);
            out.writeEndObject();
        });
    }

    /** A task after a change. */
    static String changed(Task task) {
        return object(out -> {
            brief(out, task);
            out.writeNumberProperty("version", task.version());
        });
    }

    /** A few of a task's fields, under their usual names, into an open object. */
    static void brief(JsonGenerator out, Task task) {
        out.writeNumberProperty("id", task.id());
        task.key().ifPresent(key -> out.writeStringProperty("key", key));
        out.writeStringProperty("title", task.title());
        out.writeStringProperty("lane", task.lane());
        out.writeStringProperty("status", task.status().toString());
        if (task.priority() != 0) {
            out.writeNumberProperty("priority", task.priority());
        }
        if (!task.labels().isEmpty()) {
            Json.strings(out, "labels", task.labels());
        }
        task.spawner().ifPresent(spawner -> out.writeNumberProperty("spawner", spawner));
        if (task.suspended()) {
            out.writeBooleanProperty("suspended", true);
        }
        if (task.archived()) {
            out.writeBooleanProperty("archived", true);
        }
    }
}
