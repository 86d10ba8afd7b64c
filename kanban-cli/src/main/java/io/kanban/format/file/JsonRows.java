package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RowField;
import io.kanban.format.row.FileRow;
import io.kanban.format.row.RowReader;
import java.io.Reader;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Streams JSON objects whose names are kanban's own. */
final class JsonRows implements RowReader {
    private final JsonObjects objects;
    private final ColumnMap map;

    JsonRows(Reader source, ColumnMap map) {
        this.objects = new JsonObjects(source);
        this.map = map;
    }

    @Override
    public @Nullable FileRow next() {
        JsonObjects.Row row = objects.next();
        if (row == null) {
            return null;
        }
        Map<RowField, @Nullable Object> values = new TreeMap<>();
        try {
            row.members().forEach((name, value) -> put(values, map.rename(name), value));
        } catch (InvalidInputException e) {
            throw InputErrors.at("line " + row.line(), e);
        }
        return new FileRow(row.line(), values);
    }

    private static void put(Map<RowField, @Nullable Object> values, @Nullable String name, @Nullable Object value) {
        if (name == null) {
            return;
        }
        RowField field = FieldSpellings.find(name);
        if (field == null) {
            throw ColumnMap.unknown("field", name);
        }
        if (values.containsKey(field)) {
            throw InputErrors.invalid(field + " is given twice", null);
        }
        values.put(field, value);
    }
}
