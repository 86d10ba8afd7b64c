package io.kanban.format.json;

import io.kanban.Hook;
import java.nio.file.Path;
import tools.jackson.core.JsonGenerator;

/** Writes a hook as JSON. */
public final class HookJson {
    private HookJson() {}

    public static void hook(JsonGenerator out, Hook hook) {
        out.writeStartObject();
        out.writeStringProperty("name", hook.name());
        Json.strings(out, "on", hook.kinds());
        Json.string(out, "lane", hook.lane());
        Json.string(out, "label", hook.label());
        Json.seconds(out, "gather_seconds", hook.gather().orElse(null));
        Json.string(out, "url", hook.url());
        Json.string(out, "secret_file", hook.secretFile().map(Path::toString));
        Json.string(out, "to_lane", hook.toLane());
        if (hook.command().isEmpty()) {
            out.writeNullProperty("command");
        } else {
            Json.strings(out, "command", hook.command());
        }
        out.writeStringProperty("cwd", hook.cwd().toString());
        out.writeBooleanProperty("paused", hook.paused());
        out.writeNumberProperty("pending", hook.pending());
        out.writeNumberProperty("failed", hook.failed());
        Json.string(out, "problem", hook.problem());
        out.writeEndObject();
    }

    public static void retried(JsonGenerator out, long count) {
        out.writeStartObject().writeNumberProperty("retried", count).writeEndObject();
    }
}
