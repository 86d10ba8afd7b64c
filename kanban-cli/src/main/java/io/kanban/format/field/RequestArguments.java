package io.kanban.format.field;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The named arguments of an HTTP request's body or of an MCP tool call. An argument that is null counts as left out,
 * and each error names the argument. The caller checks the names, since it knows which ones its route or tool takes.
 */
public final class RequestArguments {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
    private final boolean strict;

    private RequestArguments(Map<?, ?> members, boolean strict) {
        members.forEach((name, value) -> values.put(String.valueOf(name), value));
        this.strict = strict;
    }

    /** For programs, whose values must have the right JSON type. {@code what} names the object in an error. */
    public static RequestArguments strict(String what, @Nullable Object json) {
        if (!(json instanceof Map<?, ?> members)) {
            throw Checks.invalid(what + " must be a JSON object");
        }
        return new RequestArguments(members, true);
    }

    /** For agents, which often send "true" for true or one name for a list. Values are read as a file's cells are. */
    public static RequestArguments lenient(Map<?, ?> members) {
        return new RequestArguments(members, false);
    }

    public Optional<Object> value(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public Optional<String> text(String name) {
        return typed(name, String.class, "a string").map(value -> Values.text(name, value));
    }

    public String requiredText(String name) {
        return text(name).orElseThrow(() -> Checks.invalid(name + " is missing"));
    }

    /** Text as it is, and any other value as its JSON. */
    public Optional<String> textOrJson(String name) {
        return value(name).map(Values::textOrJson);
    }

    public boolean flag(String name) {
        return typed(name, Boolean.class, "true or false")
                .map(value -> Values.flag(name, value))
                .orElse(false);
    }

    public Optional<Long> whole(String name, long least, long most) {
        return value(name).map(value -> {
            if (strict) {
                return whole(name, value.toString(), least, most);
            }
            long number = Checks.atLeast(name, Numbers.whole(name, value), least);
            if (number > most) {
                throw Checks.invalid(name + " must be at most " + most + ", not " + number);
            }
            return number;
        });
    }

    /** A number in plain digits, as a query parameter or a header gives it. */
    public static long whole(String name, String text, long least, long most) {
        if (text.matches("\\d{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most) {
            return Long.parseLong(text);
        }
        String range = most == Long.MAX_VALUE ? "of at least " + least : "from " + least + " to " + most;
        throw Checks.invalid(name + " must be a whole number " + range + ", not '" + text + "'");
    }

    /** A number of seconds, or text such as 5m. */
    public Optional<Duration> duration(String name) {
        return value(name)
                .map(value -> strict ? Durations.parse(name, value.toString()) : Values.duration(name, value));
    }

    /** The items of an array; none if the argument is left out. */
    public List<?> list(String name) {
        Object value = value(name).orElse(List.of());
        if (!(value instanceof List<?> items)) {
            throw Checks.invalid(name + " must be an array");
        }
        return items;
    }

    public List<String> texts(String name) {
        if (strict && !list(name).stream().allMatch(String.class::isInstance)) {
            throw Checks.invalid(name + " must be an array of strings");
        }
        return value(name).map(value -> Values.list(name, value)).orElse(List.of());
    }

    /** A copy of the arguments that were sent, including the null ones. */
    public Map<String, @Nullable Object> all() {
        return new LinkedHashMap<>(values);
    }

    /** Like {@link #all}, without these. */
    public Map<String, @Nullable Object> except(String... names) {
        Map<String, @Nullable Object> rest = all();
        rest.keySet().removeAll(List.of(names));
        return rest;
    }

    private Optional<Object> typed(String name, Class<?> type, String expected) {
        Object value = values.get(name);
        if (strict && value != null && !type.isInstance(value)) {
            throw Checks.invalid(name + " must be " + expected);
        }
        return Optional.ofNullable(value);
    }
}
