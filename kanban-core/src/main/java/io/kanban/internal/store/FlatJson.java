package io.kanban.internal.store;

import io.kanban.BoardDamagedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the JSON that is stored in columns: an array of strings, or one object of strings, longs and
 * booleans. The JDK has no JSON, and a library here would be forced on every program that uses kanban-core, where it
 * could clash with the program's own version. Anything richer belongs in columns or tables, not in this class.
 */
public final class FlatJson {
    private final String text;
    private int at;

    private FlatJson(String text) {
        this.text = text;
    }

    /** Null if there is nothing to store. */
    public static @Nullable String array(List<String> values) {
        if (values.isEmpty()) {
            return null;
        }
        StringBuilder json = new StringBuilder();
        for (String value : values) {
            quote(json.append(json.isEmpty() ? '[' : ','), value);
        }
        return json.append(']').toString();
    }

    /** Null if there is nothing to store. */
    public static @Nullable String object(Map<String, ?> values) {
        if (values.isEmpty()) {
            return null;
        }
        StringBuilder json = new StringBuilder();
        new TreeMap<String, Object>(values).forEach((name, value) -> {
            quote(json.append(json.isEmpty() ? '{' : ','), name).append(':');
            if (value instanceof Long || value instanceof Integer || value instanceof Boolean) {
                json.append(value);
            } else {
                quote(json, value.toString());
            }
        });
        return json.append('}').toString();
    }

    /** One JSON string. */
    public static String quoted(String value) {
        return quote(new StringBuilder(), value).toString();
    }

    public static List<String> readArray(@Nullable String json) {
        if (json == null) {
            return List.of();
        }
        FlatJson reader = new FlatJson(json);
        List<String> values = new ArrayList<>();
        reader.readItems('[', ']', () -> values.add(reader.string()));
        return Collections.unmodifiableList(values);
    }

    public static Map<String, Object> readObject(@Nullable String json) {
        if (json == null) {
            return Map.of();
        }
        FlatJson reader = new FlatJson(json);
        Map<String, Object> values = new LinkedHashMap<>();
        reader.readItems('{', '}', () -> {
            String name = reader.string();
            reader.expect(':');
            values.put(name, reader.scalar());
        });
        return Collections.unmodifiableMap(values);
    }

    private static StringBuilder quote(StringBuilder json, String value) {
        json.append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '"' || c == '\\') {
                json.append('\\').append(c);
            } else if (c < ' ') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        return json.append('"');
    }

    private void readItems(char open, char close, Runnable item) {
        try {
            expect(open);
            for (boolean first = true; peek() != close; first = false) {
                if (!first) {
                    expect(',');
                }
                item.run();
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException garbled) {
            throw new BoardDamagedException(
                    "damaged", "a stored value is not the JSON that it should be", "Run `kanban doctor`.", garbled);
        }
    }

    private Object scalar() {
        if (peek() == '"') {
            return string();
        }
        int start = at;
        while (",} ".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        return word.equals("true") || word.equals("false") ? Boolean.valueOf(word) : Long.valueOf(word);
    }

    private String string() {
        expect('"');
        StringBuilder value = new StringBuilder();
        for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
            value.append(c == '\\' ? escaped() : c);
        }
        return value.toString();
    }

    private char escaped() {
        char kind = text.charAt(at++);
        if (kind != 'u') {
            return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(kind));
        }
        at += 4;
        return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }

    private char peek() {
        while (Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return text.charAt(at);
    }

    private void expect(char wanted) {
        if (peek() != wanted) {
            throw new IllegalArgumentException("expected " + wanted + " at " + at);
        }
        at++;
    }
}
