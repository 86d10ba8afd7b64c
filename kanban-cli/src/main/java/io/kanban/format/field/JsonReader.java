package io.kanban.format.field;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads the JSON of one row or message into plain values. A value of a few bytes takes many times that in memory, so a
 * limit on bytes is not enough: the values are counted too, and collections start as small as they can.
 */
public final class JsonReader {
    /** This is nearly twice as many values as the largest payload can hold. */
    static final int MOST_VALUES = 1_000_000;

    private static final int MOST_DEPTH = 100;

    private final JsonParser parser;
    private int values;

    public JsonReader(JsonParser parser) {
        this.parser = parser;
    }

    /** Reads the value at the parser's current token, which is nested {@code depth} deep. */
    public @Nullable Object read(int depth) {
        JsonToken token = parser.currentToken();
        if (token.isStructStart() && depth > MOST_DEPTH) {
            throw InputErrors.invalid("nested deeper than the limit of " + MOST_DEPTH, null);
        }
        count();
        return switch (token) {
            case START_OBJECT -> readObject(depth);
            case START_ARRAY -> readArray(depth);
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> readDecimal();
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    private void count() {
        if (++values > MOST_VALUES) {
            throw InputErrors.invalid("the JSON holds more than the limit of 1,000,000 names and values", null);
        }
    }

    private BigDecimal readDecimal() {
        try {
            return parser.getDecimalValue();
        } catch (NumberFormatException hugeExponent) {
            throw InputErrors.invalid(InputErrors.quoted(parser.getString()) + " is out of range", null);
        }
    }

    private Map<String, @Nullable Object> readObject(int depth) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>(4);
        String last = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (members.containsKey(name)) {
                throw InputErrors.invalid(InputErrors.quoted(name) + " is given twice", null);
            }
            count();
            parser.nextToken();
            members.put(name, read(depth + 1));
            last = name;
        }
        if (last == null) {
            return Collections.emptyMap();
        }
        return members.size() == 1 ? Collections.singletonMap(last, members.get(last)) : members;
    }

    private List<@Nullable Object> readArray(int depth) {
        List<@Nullable Object> items = new ArrayList<>(0);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(depth + 1));
        }
        return items;
    }
}
