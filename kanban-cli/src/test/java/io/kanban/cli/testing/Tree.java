package io.kanban.cli.testing;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Parsed JSON: maps, lists, strings, longs, doubles, booleans and nulls. */
public record Tree(Object value) {
    private static final JsonFactory FACTORY = new JsonFactory();

    /** Fails unless the text is exactly one value. */
    public static Tree parse(String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            assertNotNull(parser.nextToken(), "no JSON at all");
            Tree tree = new Tree(read(parser));
            assertNull(parser.nextToken(), () -> "more than one value: " + text);
            return tree;
        }
    }

    /** The value at a path such as {@code runs.0.outcome}. A missing field fails; a null one is null. */
    public Object get(String path) {
        Object at = value;
        for (String step : path.split("\\.", -1)) {
            if (at instanceof List<?> list) {
                at = list.get(Integer.parseInt(step));
            } else {
                assertTrue(at instanceof Map<?, ?> map && map.containsKey(step), () -> "no " + path + " in " + value);
                at = ((Map<?, ?>) at).get(step);
            }
        }
        return at;
    }

    public Tree at(String path) {
        return new Tree(get(path));
    }

    public String text(String path) {
        return (String) get(path);
    }

    /** An object's field names, in order. */
    public List<String> names() {
        return ((Map<?, ?>) value).keySet().stream().map(String::valueOf).toList();
    }

    /** The value at a path in each element of an array. */
    public List<Object> each(String path) {
        return ((List<?>) value)
                .stream().map(element -> new Tree(element).get(path)).toList();
    }

    private static Object read(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String name = parser.currentName();
                    parser.nextToken();
                    fields.put(name, read(parser));
                }
                yield fields;
            }
            case START_ARRAY -> {
                List<Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(parser));
                }
                yield elements;
            }
            case VALUE_NUMBER_INT -> (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> (Object) parser.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> (Object) parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> parser.getString();
        };
    }
}
