package io.kanban.format.field;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Converts between JSON text and plain Java values: null, String, Boolean, Number, List, and Map with String keys. */
public final class JsonValues {
    private static final JsonFactory JSON = new JsonFactory();

    private JsonValues() {}

    /** The one value in the text. An error is an {@link InvalidInputException} that begins with {@code what}. */
    public static @Nullable Object parse(String what, String json) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() == null) {
                throw InputErrors.invalid(what + " is empty, and must be JSON", null);
            }
            Object value = new JsonReader(parser).read(1);
            if (parser.nextToken() != null) {
                throw InputErrors.invalid(what + " holds more than one JSON value", null);
            }
            return value;
        } catch (JacksonException e) {
            throw InputErrors.invalid(what + " is not valid JSON: " + cause(e), null);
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

    public static void write(JsonGenerator json, @Nullable Object value) {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Integer || value instanceof Long) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(json, item);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            members.forEach((name, member) -> write(json.writeName(String.valueOf(name)), member));
            json.writeEndObject();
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
    public static String cause(JacksonException error) {
        return error.getOriginalMessage()
                .replaceAll("(?s)\\s*\\((for \\w+ starting|start marker) at \\[Source.*", "")
                .replaceAll("(?s)(: enable `|, from `).*", "");
    }
}
