package io.kanban.format.field;

import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a JSON value or a CSV cell to the type that a field needs. Each error names the field and the value. */
public final class Values {
    private static final Pattern JSON_ARRAY = Pattern.compile("\\[\\s*(\"|]|\\d+\\s*[,\\]])");
    private static final Pattern LIST_SEPARATOR = Pattern.compile("[,;\\r\\n]");
    private static final Pattern SPACED_IDS = Pattern.compile("\\d[\\d ]*");
    private static final Pattern SECOND_ASSIGNMENT = Pattern.compile("[,; ][A-Za-z_]\\w*=");
    private static final Pattern ENDS_IN_UNIT = Pattern.compile("(?s).*\\p{L}\\s*");

    private Values() {}

    public static String text(String field, Object value) {
        if (value instanceof List || value instanceof Map) {
            throw InputErrors.badValue(field, value, "is not text", null);
        }
        return value.toString();
    }

    /** Text; an object or an array is kept as its JSON. */
    public static String textOrJson(Object value) {
        return value instanceof String text ? text : JsonValues.compact(value);
    }

    public static boolean flag(String field, Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "1", "x" -> true;
            case "false", "no", "n", "0" -> false;
            default -> throw InputErrors.badValue(field, value, "is neither true nor false", null);
        };
    }

    /** 90s or 1h 30m; a bare number is seconds. */
    public static Duration duration(String field, Object value) {
        if (value instanceof String text && ENDS_IN_UNIT.matcher(text).matches()) {
            return Durations.parse(field, text.replaceAll("(?<=\\d) (?=[a-z])|(?<=[a-z]) (?=\\d)", ""));
        }
        return Numbers.seconds(field, value);
    }

    /** An array, or text that holds a JSON array or items separated by commas, semicolons or line breaks. */
    public static List<String> list(String field, Object value) {
        if (value instanceof List<?> items) {
            return texts(field, items);
        }
        String text = text(field, value).strip();
        if (JSON_ARRAY.matcher(text).lookingAt() && JsonValues.parse(field, text) instanceof List<?> items) {
            return texts(field, items);
        }
        if (text.startsWith("[") && text.endsWith("]")) {
            throw InputErrors.badValue(
                    field,
                    value,
                    "is in brackets, but is not a JSON array",
                    "Write it like a, b or like [\"a\", \"b\"].");
        }
        return items(
                field, LIST_SEPARATOR.splitAsStream(text).map(String::strip).filter(item -> !item.isEmpty()));
    }

    private static List<String> items(String field, Stream<String> parts) {
        List<String> items = parts.limit(JsonReader.MOST_VALUES + 1L).toList();
        if (items.size() > JsonReader.MOST_VALUES) {
            throw InputErrors.invalid(field + " holds more than the limit of 1,000,000 items", null);
        }
        return items;
    }

    /** Like {@link #list}, but ids may also be separated by spaces. */
    public static List<String> references(String field, Object value) {
        boolean spaced =
                value instanceof String text && SPACED_IDS.matcher(text).matches();
        return list(field, spaced ? value.toString().replace(' ', ',') : value);
    }

    /** Whether {@link #list} reads this item back from a cell of items joined by commas. */
    public static boolean isPlainItem(String item) {
        return !item.startsWith("[")
                && item.equals(item.strip())
                && !LIST_SEPARATOR.matcher(item).find();
    }

    /** Splitting a line into words would be a guess at a shell's rules, so only an array will do. */
    static List<String> argv(String field, Object value) {
        if (value instanceof List
                || (value instanceof String text
                        && JSON_ARRAY.matcher(text.strip()).lookingAt())) {
            return list(field, value);
        }
        throw InputErrors.badValue(
                field,
                value,
                "is not an array",
                "Write it like [\"make\", \"test\"], or put a command line under 'shell' instead.");
    }

    /** An object, or NAME=VALUE as the items of an array or the lines of a text. */
    public static Map<String, @Nullable String> variables(String field, Object value) {
        Object given =
                value instanceof String text && text.strip().startsWith("{") ? JsonValues.parse(field, text) : value;
        Map<String, @Nullable String> variables = new LinkedHashMap<>();
        if (given instanceof Map<?, ?> members) {
            members.forEach((name, member) ->
                    variables.put(String.valueOf(name), member == null ? null : text(field + " " + name, member)));
            return variables;
        }
        boolean array = value instanceof List;
        for (String pair :
                array ? list(field, value) : items(field, value.toString().lines())) {
            int equals = pair.indexOf('=');
            if (equals < 0 || (!array && SECOND_ASSIGNMENT.matcher(pair).find())) {
                throw InputErrors.badValue(
                        field, pair, "is not one NAME=VALUE", "Write it like {\"A\": \"1\", \"B\": \"2\"}.");
            }
            variables.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
        }
        return variables;
    }

    private static List<String> texts(String field, List<?> items) {
        List<String> texts = new ArrayList<>(items.size());
        for (Object item : items) {
            if (item == null) {
                throw InputErrors.invalid(field + " holds a null", null);
            }
            texts.add(text(field, item));
        }
        return texts;
    }
}
