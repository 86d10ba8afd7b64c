package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.JsonReader;
import io.kanban.format.field.JsonValues;
import io.kanban.internal.text.Checks;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Streams the objects of JSON Lines or of a JSON array. One reader serves both, since people often save one under the
 * other's file extension.
 */
final class JsonObjects {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final RowLimit text;
    private final JsonParser parser;
    private boolean inArray;
    private long line;

    /** An object, and the line on which it starts. */
    record Row(long line, Map<String, @Nullable Object> members) {}

    JsonObjects(Reader source) {
        text = new RowLimit(source);
        parser = JSON.createParser(ObjectReadContext.empty(), text);
    }

    /** The next object, or null after the last. */
    @Nullable
    Row next() {
        return located(() -> enterObject() ? new Row(line, members()) : null);
    }

    /** The next object, without the items of its lists; see {@link JsonWrapper#outline}. */
    @Nullable
    Row nextOutline() {
        return located(() -> enterObject() ? new Row(line, new JsonWrapper(parser, text).outline()) : null);
    }

    /** Streams the items of the list at {@code path} in the next object. After the last, that object has been read. */
    Iterator<@Nullable Object> itemsOfNext(List<String> path) {
        JsonWrapper wrapper = new JsonWrapper(parser, text);
        return new Iterator<>() {
            private boolean more = Boolean.TRUE.equals(located(() -> enterObject() && wrapper.enterList(path)));

            @Override
            public boolean hasNext() {
                return more;
            }

            @Override
            public @Nullable Object next() {
                Object item = located(wrapper::item);
                more = Boolean.TRUE.equals(located(wrapper::advance));
                return item;
            }
        };
    }

    long charactersRead() {
        return parser.currentLocation().getCharOffset();
    }

    /** Moves to the start of the next object, and tells whether there is one. */
    private boolean enterObject() {
        line = 0;
        text.startRow();
        JsonToken token = parser.nextToken();
        while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
            inArray = !inArray;
            token = parser.nextToken();
        }
        if (token == null) {
            return false;
        }
        line = parser.currentTokenLocation().getLineNr();
        if (token != JsonToken.START_OBJECT) {
            throw InputErrors.invalid("a row must be a JSON object", "Write it like {\"title\": \"Buy milk\"}.");
        }
        return true;
    }

    /** Runs a step of the reading, and gives its errors their line. */
    private <T> @Nullable T located(Supplier<@Nullable T> step) {
        try {
            return step.get();
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        } catch (JacksonException e) {
            throw InputErrors.at(place(), InputErrors.invalid(complaint(e), null));
        } catch (InvalidInputException e) {
            throw InputErrors.at(place(), e);
        }
    }

    private Map<String, @Nullable Object> members() {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        JsonReader reader = new JsonReader(parser);
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (values.containsKey(name)) {
                throw InputErrors.invalid(Checks.storable(name, 60) + " is given twice", null);
            }
            parser.nextToken();
            try {
                values.put(name, reader.read(2));
            } catch (InvalidInputException e) {
                throw InputErrors.at(Checks.storable(name, 60), e);
            }
        }
        return values;
    }

    /** The line on which the row starts; between rows, the line that was reached. */
    private String place() {
        return "line " + (line > 0 ? line : parser.currentLocation().getLineNr());
    }

    private static String complaint(JacksonException error) {
        TokenStreamLocation at = error.getLocation();
        String where = at == null || at.getLineNr() < 1
                ? ""
                : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")";
        return "not valid JSON" + where + ": " + JsonValues.cause(error);
    }
}
