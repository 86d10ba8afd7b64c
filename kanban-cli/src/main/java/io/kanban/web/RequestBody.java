package io.kanban.web;

import io.kanban.InvalidInputException;
import io.kanban.format.field.JsonValues;
import io.kanban.format.text.SafeText;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of a JSON request. A null counts as absent, and each error names the field. */
final class RequestBody {
    private final Map<String, @Nullable Object> values;

    RequestBody(Map<String, @Nullable Object> values, List<String> allowed) {
        refuseUnknown("field", values.keySet(), allowed);
        this.values = values;
    }

    /** A copy of a JSON object's members. */
    static Map<String, @Nullable Object> object(String what, @Nullable Object json) {
        if (!(json instanceof Map<?, ?> members)) {
            throw Checks.invalid(what + " must be a JSON object");
        }
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        members.forEach((name, value) -> copy.put(String.valueOf(name), value));
        return copy;
    }

    static void refuseUnknown(String noun, Set<String> given, List<String> allowed) {
        for (String name : given) {
            if (!allowed.contains(name)) {
                String hint = allowed.isEmpty()
                        ? "This route takes none."
                        : "This route takes: " + String.join(", ", allowed) + ".";
                throw new InvalidInputException(
                        "invalid_input", "unknown " + noun + " '" + SafeText.fit(name, 80) + "'", hint);
            }
        }
    }

    @Nullable
    String text(String name) {
        return as(name, String.class, "a string");
    }

    String requiredText(String name) {
        String text = text(name);
        if (text == null) {
            throw Checks.invalid(name + " is missing");
        }
        return text;
    }

    /** Text; any other value is kept as its JSON. */
    @Nullable
    String textOrJson(String name) {
        Object value = values.get(name);
        return value == null || value instanceof String ? (String) value : JsonValues.compact(value);
    }

    boolean flag(String name) {
        return Objects.requireNonNullElse(as(name, Boolean.class, "true or false"), false);
    }

    /** A number of seconds, or text such as 5m. */
    @Nullable
    Duration duration(String name) {
        Object value = values.get(name);
        return value == null ? null : Durations.parse(name, value.toString());
    }

    List<?> list(String name) {
        List<?> items = as(name, List.class, "an array");
        return items == null ? List.of() : items;
    }

    List<String> texts(String name) {
        if (!list(name).stream().allMatch(String.class::isInstance)) {
            throw Checks.invalid(name + " must be an array of strings");
        }
        return list(name).stream().map(String.class::cast).toList();
    }

    private <T> @Nullable T as(String name, Class<T> type, String expected) {
        Object value = values.get(name);
        if (value != null && !type.isInstance(value)) {
            throw Checks.invalid(name + " must be " + expected);
        }
        return type.cast(value);
    }
}
