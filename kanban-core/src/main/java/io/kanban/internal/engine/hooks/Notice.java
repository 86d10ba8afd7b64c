package io.kanban.internal.engine.hooks;

import io.kanban.internal.store.FlatJson;
import io.kanban.internal.text.Checks;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a delivery says: its payload, apart from the id.
 *
 * @param time in epoch milliseconds
 * @param text it is cut to one short line, whatever it is given
 * @param data holds text, numbers, nulls, lists and maps
 */
record Notice(String type, long time, String text, Map<String, ?> data) {
    private static final int MOST_TEXT_CHARS = 400;
    private static final DateTimeFormatter ISO =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    Notice {
        text = Checks.storable(text.replaceAll("[\\p{Cc}\\p{Z}]+", " ").strip(), MOST_TEXT_CHARS);
    }

    Notice at(long otherTime) {
        return new Notice(type, otherTime, text, data);
    }

    Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("type", type);
        fields.put("timestamp", ISO.format(Instant.ofEpochMilli(time)));
        fields.put("text", text);
        fields.put("data", data);
        return fields;
    }

    String payload(String id) {
        Map<String, Object> payload = new LinkedHashMap<>(Map.of("id", id));
        payload.putAll(fields());
        return json(payload);
    }

    private static String json(@Nullable Object value) {
        if (value instanceof Map<?, ?> members) {
            return members.entrySet().stream()
                    .map(member -> json(member.getKey()) + ":" + json(member.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        } else if (value instanceof List<?> items) {
            return items.stream().map(Notice::json).collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof String string ? FlatJson.quoted(string) : String.valueOf(value);
    }
}
