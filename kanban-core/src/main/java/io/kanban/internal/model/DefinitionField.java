package io.kanban.internal.model;

import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One field of a {@link Definition}, to compare and to copy. Parents and the triage flag are state, and not here. */
public record DefinitionField(
        String name, Function<Definition, @Nullable Object> value, BiConsumer<Definition, Definition> copy) {

    public static final DefinitionField WORKSPACE =
            new DefinitionField("workspace", d -> d.workspace, (from, to) -> to.workspace = from.workspace);

    private static final List<DefinitionField> ALL = List.of(
            new DefinitionField("title", d -> d.title, (from, to) -> to.title = from.title),
            new DefinitionField("key", d -> d.key, (from, to) -> to.key = from.key),
            new DefinitionField("body", d -> d.body, (from, to) -> to.body = from.body),
            new DefinitionField("lane", d -> d.lane, (from, to) -> to.lane = from.lane),
            new DefinitionField("priority", d -> d.priority, (from, to) -> to.priority = from.priority),
            new DefinitionField("labels", d -> d.labels, (from, to) -> to.labels = from.labels),
            new DefinitionField("batch", d -> d.batch, (from, to) -> to.batch = from.batch),
            new DefinitionField("command", d -> d.command, (from, to) -> to.command = from.command),
            new DefinitionField("cwd", d -> d.cwd, (from, to) -> to.cwd = from.cwd),
            new DefinitionField("payload", d -> d.payload, (from, to) -> to.payload = from.payload),
            new DefinitionField("not_before", d -> d.notBefore, (from, to) -> to.notBefore = from.notBefore),
            new DefinitionField("max_attempts", d -> d.maxAttempts, (from, to) -> to.maxAttempts = from.maxAttempts),
            new DefinitionField("backoff", d -> d.backoffMillis, (from, to) -> to.backoffMillis = from.backoffMillis),
            new DefinitionField("timeout", d -> d.timeoutMillis, (from, to) -> to.timeoutMillis = from.timeoutMillis),
            new DefinitionField("env", d -> d.env, (from, to) -> to.env = from.env),
            new DefinitionField("resources", d -> d.resources, (from, to) -> to.resources = from.resources),
            new DefinitionField("review", d -> d.review, (from, to) -> to.review = from.review),
            new DefinitionField("verify", d -> d.verify, (from, to) -> to.verify = from.verify),
            WORKSPACE);

    public static List<DefinitionField> differing(Definition one, Definition other) {
        return ALL.stream()
                .filter(field -> !Objects.equals(field.value.apply(one), field.value.apply(other)))
                .toList();
    }
}
