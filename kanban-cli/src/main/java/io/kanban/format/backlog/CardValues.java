package io.kanban.format.backlog;

import io.kanban.InvalidInputException;
import io.kanban.format.field.Dates;
import io.kanban.format.field.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the text, the items or the time in a value, in the shapes that trackers give them. */
final class CardValues {
    private static final List<String> NAMING_MEMBERS =
            List.of("name", "title", "text", "login", "username", "displayName", "fullName", "color");
    private static final List<String> LISTING_MEMBERS = List.of("nodes", "comments");
    private static final List<String> INLINE_PARENTS = List.of("paragraph", "heading", "codeBlock");

    private static final Pattern DAY_MONTH_YEAR = Pattern.compile("^(\\d\\d?)/(\\p{Alpha}{3})/(?:20)?(\\d\\d)\\b");
    private static final Pattern PACKED = Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)");
    private static final Pattern ZONE_IN_WORDS = Pattern.compile("(?<=GMT[+-]\\d{4}) \\([^()]*\\)$");
    private static final Pattern ENDS_IN_CLOCK = Pattern.compile(".*[ T]\\d\\d?:\\d\\d(:\\d\\d)?");

    private CardValues() {}

    /** An object stands for its name, and rich text for its words. Empty if there is no text to be found. */
    static String text(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return parts.stream().map(CardValues::text).collect(Collectors.joining("\n\n"));
        }
        if (!(value instanceof Map<?, ?> members)) {
            return value == null ? "" : value.toString();
        }
        if (members.get("type") instanceof String type && members.get("content") instanceof List<?> parts) {
            return parts.stream()
                    .map(CardValues::text)
                    .collect(Collectors.joining(INLINE_PARENTS.contains(type) ? "" : "\n"));
        }
        return "hardBreak".equals(members.get("type")) ? "\n" : firstText(members, NAMING_MEMBERS);
    }

    /** The text of the first of these members that has any. */
    static String firstText(Map<?, ?> members, List<String> names) {
        return names.stream()
                .map(name -> text(members.get(name)))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** The items of an array, or of an object that wraps one. Any other value is one item. */
    static List<?> items(Object value) {
        if (value instanceof Map<?, ?> members) {
            for (String name : LISTING_MEMBERS) {
                if (members.get(name) instanceof List<?> items) {
                    return items;
                }
            }
        }
        return value instanceof List<?> items ? items : List.of(value);
    }

    /** The items in a cell's text, such as {@code a, b} or {@code [a, b]}. */
    static List<String> split(String name, String text) {
        String cell = text.strip();
        if (!cell.startsWith("[") || !cell.endsWith("]") || cell.startsWith("[\"")) {
            return Values.list(name, cell);
        }
        List<String> items = new ArrayList<>();
        for (String item : cell.substring(1, cell.length() - 1).split(",", -1)) {
            items.add(item.strip().replaceFirst("^'(.*)'$", "$1"));
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    /** The time in a spelling that {@link Dates} reads. A two-digit year is safe here, beside a month's name. */
    static String respelled(String columnName, Object value) {
        String text = text(value).strip();
        text = DAY_MONTH_YEAR.matcher(text).replaceFirst("$1 $2 20$3");
        text = PACKED.matcher(text).replaceFirst("$1-$2-$3T$4:$5:$6");
        text = ZONE_IN_WORDS.matcher(text).replaceFirst("");
        boolean utc = columnName.toLowerCase(Locale.ROOT).endsWith("(utc)");
        return utc && ENDS_IN_CLOCK.matcher(text).matches() ? text + "Z" : text;
    }

    /** The time, or null if the value is none or is ambiguous. */
    static @Nullable Instant time(Dates dates, String columnName, Object value) {
        try {
            return dates.time(columnName, respelled(columnName, value));
        } catch (InvalidInputException unreadable) {
            return null;
        }
    }
}
