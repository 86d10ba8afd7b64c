package io.kanban.web;

import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.format.field.RequestArguments;
import io.kanban.internal.text.Checks;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. Each error names the parameter. */
final class QueryParameters {
    private static final long DEFAULT_PAGE = 100;
    private static final long LARGEST_PAGE = 1_000;

    private final Map<String, List<String>> values = new LinkedHashMap<>();

    /** Javalin's own parser drops a parameter that is badly encoded. */
    QueryParameters(@Nullable String encoded) {
        for (String pair : Objects.requireNonNullElse(encoded, "").split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                values.computeIfAbsent(decode(parts[0]), unused -> new ArrayList<>())
                        .add(parts.length == 1 ? "" : decode(parts[1]));
            }
        }
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw Checks.invalid("'" + text + "' in the query is not percent-encoded: write % as %25");
        }
    }

    /**
     * Refuses any other parameter. If a misspelt filter were ignored, the list would hold tasks that nobody asked for.
     */
    void allowOnly(List<String> names) {
        Route.refuseUnknown("parameter", values.keySet(), names);
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    @Nullable
    String text(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw Checks.invalid(name + " is given more than once");
        }
        return given.isEmpty() ? null : given.get(0);
    }

    boolean flag(String name) {
        String text = text(name);
        if (text != null && !List.of("", "true", "false").contains(text)) {
            throw Checks.invalid(name + " must be true or false, not '" + text + "'");
        }
        return text != null && !text.equals("false");
    }

    OptionalLong number(String name, long least, long most) {
        String text = text(name);
        return text == null ? OptionalLong.empty() : OptionalLong.of(RequestArguments.whole(name, text, least, most));
    }

    OptionalLong count(String name) {
        return number(name, 0, Long.MAX_VALUE);
    }

    long limit() {
        return number("limit", 1, LARGEST_PAGE).orElse(DEFAULT_PAGE);
    }

    /** The tasks that {@code lane}, {@code batch} and {@code label} choose. */
    TaskQuery.Builder scope() {
        TaskQuery.Builder tasks = TaskQuery.builder().batch(text("batch"));
        all("lane").forEach(tasks::lane);
        all("label").forEach(tasks::label);
        return tasks;
    }

    List<TaskStatus> statuses() {
        return all("status").stream().map(TaskStatus::parse).toList();
    }

    /** This query with one parameter replaced, encoded. */
    String with(String name, long value) {
        Map<String, List<String>> changed = new LinkedHashMap<>(values);
        changed.put(name, List.of(Long.toString(value)));
        return changed.entrySet().stream()
                .flatMap(each -> each.getValue().stream()
                        .map(text -> each.getKey() + "=" + URLEncoder.encode(text, StandardCharsets.UTF_8)))
                .collect(Collectors.joining("&"));
    }
}
