package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.JsonReader;
import io.kanban.format.field.JsonValues;
import io.kanban.internal.text.Checks;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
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

    /** An object, and the line on which it starts. */
    record Row(long line, Map<String, @Nullable Object> members) {}

    JsonObjects(Reader source) {
        text = new RowLimit(source);
        parser = JSON.createParser(ObjectReadContext.empty(), text);
    }

    /** The next object, or null after the last. */
    @Nullable
    Row next() {
        long line = 0;
        try {
            text.startRow();
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            line = parser.currentTokenLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw InputErrors.invalid("a row must be a JSON object", "Write it like {\"title\": \"Buy milk\"}.");
            }
            return new Row(line, members());
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        } catch (JacksonException e) {
            throw InputErrors.at(place(line), InputErrors.invalid(complaint(e), null));
        } catch (InvalidInputException e) {
            throw InputErrors.at(place(line), e);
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
    private String place(long rowLine) {
        return "line " + (rowLine > 0 ? rowLine : parser.currentLocation().getLineNr());
    }

    private static String complaint(JacksonException error) {
        TokenStreamLocation at = error.getLocation();
        String where = at == null || at.getLineNr() < 1
                ? ""
                : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")";
        return "not valid JSON" + where + ": " + JsonValues.cause(error);
    }
}
