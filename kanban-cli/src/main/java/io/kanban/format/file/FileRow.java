package io.kanban.format.file;

import io.kanban.format.field.RowField;
import io.kanban.format.field.TaskFields;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row's values as the file holds them, and the line on which it starts. */
record FileRow(long line, Map<RowField, @Nullable Object> values) {
    String place() {
        return "line " + line;
    }

    /** The value, or null if the field is missing, null or empty. */
    @Nullable
    Object get(RowField field) {
        Object value = values.get(field);
        return TaskFields.isGiven(field, value) ? value : null;
    }
}
