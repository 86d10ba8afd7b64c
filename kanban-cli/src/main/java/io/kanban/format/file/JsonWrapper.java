package io.kanban.format.file;

import io.kanban.format.backlog.JsonCards;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.JsonReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads an object that may wrap a whole backlog, without holding it in memory. Each object in its lists counts as a row
 * of its own. The parser must be at the object's start.
 */
final class JsonWrapper {
    private static final long MOST_HELD_CHARS = 64 << 20;

    private final JsonParser parser;
    private final RowLimit text;
    private int outside;
    private long start;
    private long droppedChars;

    JsonWrapper(JsonParser parser, RowLimit text) {
        this.parser = parser;
        this.text = text;
    }

    /** The object, whose lists have only the items that {@linkplain JsonCards#describesCards describe its cards}. */
    Map<String, @Nullable Object> outline() {
        start = offset();
        return outline(1, new JsonReader(parser));
    }

    private Map<String, @Nullable Object> outline(int depth, JsonReader values) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (members.containsKey(name)) {
                throw InputErrors.invalid(InputErrors.quoted(name) + " is given twice", null);
            }
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_ARRAY) {
                members.put(name, neededItems(name));
            } else if (token == JsonToken.START_OBJECT && depth < JsonCards.DEEPEST_WRAPPER) {
                members.put(name, outline(depth + 1, values));
            } else {
                members.put(name, values.read(depth + 1));
            }
        }
        return members;
    }

    private List<Object> neededItems(String name) {
        List<Object> needed = new ArrayList<>(0);
        while (nextToken() != JsonToken.END_ARRAY) {
            long before = offset();
            if (item() instanceof Map<?, ?> item && JsonCards.describesCards(name, item)) {
                needed.add(item);
            } else {
                droppedChars += offset() - before;
            }
            if (offset() - start - droppedChars > MOST_HELD_CHARS) {
                throw InputErrors.invalid(
                        "what the object holds beside its cards is more than the limit of 64 MiB",
                        "Leave some out, like: jq 'del(.actions)' FILE | kanban import -");
            }
        }
        return needed;
    }

    /** Moves to the first item of the list at {@code path}, which the outline has shown. False if it has none. */
    boolean enterList(List<String> path) {
        outside = depth() - 1;
        for (String wanted : path) {
            while (!wanted.equals(parser.nextName())) {
                nextToken();
                skipUntil(parser.currentToken().isStructStart() ? depth() - 1 : depth());
            }
            parser.nextToken();
        }
        return advance();
    }

    /** Moves to the list's next item. If there is none, it moves to the end of the whole object and returns false. */
    boolean advance() {
        if (nextToken() != JsonToken.END_ARRAY) {
            return true;
        }
        skipUntil(outside);
        return false;
    }

    /** The item that the parser is at. */
    @Nullable
    Object item() {
        return new JsonReader(parser).read(1);
    }

    private void skipUntil(int depth) {
        while (depth() > depth) {
            nextToken();
        }
    }

    private JsonToken nextToken() {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.START_OBJECT) {
            text.startRow();
        }
        return token;
    }

    private int depth() {
        return parser.streamReadContext().getNestingDepth();
    }

    private long offset() {
        return parser.currentLocation().getCharOffset();
    }
}
