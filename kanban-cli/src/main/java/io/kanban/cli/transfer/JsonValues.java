package io.kanban.cli.transfer;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** JSON as plain values: null, String, Boolean, Number, List, and Map with String keys. */
public final class JsonValues {
    static final int MAX_DEPTH = 100;

    private static final JsonFactory JSON = new JsonFactory();

    private JsonValues() {}

    /** The one value in the text. An error is an {@link InvalidInputException} that begins with {@code what}. */
    public static @Nullable Object parse(String what, String json) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() == null) {
                throw Problems.invalid(what + " is empty, and must be JSON", null);
            }
            Object value = read(parser, 1);
            if (parser.nextToken() != null) {
                throw Problems.invalid(what + " holds more than one JSON value", null);
            }
            return value;
        } catch (JacksonException e) {
            throw Problems.invalid(what + " is not valid JSON: " + cause(e), null);
        }
    }

    /** The value on one line. */
    public static String compact(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            write(json, value);
        }
        return text.toString();
    }

    /** Reads the value at the parser's current token, which is nested {@code depth} deep. */
    static @Nullable Object read(JsonParser parser, int depth) {
        JsonToken token = parser.currentToken();
        if (token.isStructStart() && depth > MAX_DEPTH) {
            throw Problems.invalid("nested deeper than the limit of " + MAX_DEPTH, null);
        }
        return switch (token) {
            case START_OBJECT -> readObject(parser, depth);
            case START_ARRAY -> readArray(parser, depth);
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> readDecimal(parser);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    private static BigDecimal readDecimal(JsonParser parser) {
        try {
            return parser.getDecimalValue();
        } catch (NumberFormatException hugeExponent) {
            throw Problems.invalid(Problems.quoted(parser.getString()) + " is out of range", null);
        }
    }

    private static Map<String, @Nullable Object> readObject(JsonParser parser, int depth) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (members.containsKey(name)) {
                throw Problems.invalid(Problems.quoted(name) + " is given twice", null);
            }
            parser.nextToken();
            members.put(name, read(parser, depth + 1));
        }
        return members;
    }

    private static List<@Nullable Object> readArray(JsonParser parser, int depth) {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(parser, depth + 1));
        }
        return items;
    }

    static void write(JsonGenerator json, @Nullable Object value) {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            members.forEach((name, member) -> write(json.writeName(String.valueOf(name)), member));
            json.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            items.forEach(item -> write(json, item));
            json.writeEndArray();
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Number number && isFinite(number)) {
            json.writeNumber(number.toString());
        } else {
            json.writeString(value.toString());
        }
    }

    private static boolean isFinite(Number number) {
        return number instanceof BigDecimal || Double.isFinite(number.doubleValue());
    }

    /** The parser's complaint, without its advice to programmers. */
    static String cause(JacksonException error) {
        return error.getOriginalMessage()
                .replaceAll("(?s)\\s*\\((for \\w+ starting|start marker) at \\[Source.*", "")
                .replaceAll("(?s)(: enable `|, from `).*", "");
    }
}
