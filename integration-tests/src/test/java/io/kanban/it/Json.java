package io.kanban.it;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** A parsed JSON value. Asking for a missing field or the wrong type fails the test. */
public record Json(Object value) {
    private static final JsonFactory FACTORY = new JsonFactory();

    public static Json parse(String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            assertNotNull(parser.nextToken(), "no JSON was printed");
            Json json = read(parser);
            assertNull(parser.nextToken(), () -> "more than one JSON value in " + text);
            return json;
        }
    }

    private static Json read(JsonParser parser) {
        return new Json(
                switch (parser.currentToken()) {
                    case START_OBJECT -> {
                        Map<String, Json> fields = new LinkedHashMap<>();
                        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                            parser.nextToken();
                            fields.put(name, read(parser));
                        }
                        yield fields;
                    }
                    case START_ARRAY -> {
                        List<Json> items = new ArrayList<>();
                        while (parser.nextToken() != JsonToken.END_ARRAY) {
                            items.add(read(parser));
                        }
                        yield items;
                    }
                    case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
                    case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
                    case VALUE_NULL -> null;
                    default -> parser.getString();
                });
    }

    public Json get(String field) {
        Object found = assertInstanceOf(Map.class, value).get(field);
        return assertInstanceOf(Json.class, found, () -> "no field " + field + " in " + this);
    }

    public Json get(int index) {
        return items().get(index);
    }

    public List<Json> items() {
        List<?> items = assertInstanceOf(List.class, value);
        return items.stream().map(Json.class::cast).toList();
    }

    public String text() {
        return assertInstanceOf(String.class, value);
    }

    public long number() {
        return assertInstanceOf(Number.class, value).longValue();
    }

    public boolean isTrue() {
        return assertInstanceOf(Boolean.class, value);
    }

    public boolean isNull() {
        return value == null;
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }
}
