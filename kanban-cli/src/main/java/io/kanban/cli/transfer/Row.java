package io.kanban.cli.transfer;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row's values as the file holds them, and the line on which it starts. */
record Row(long line, Map<Field, @Nullable Object> values) {
    String place() {
        return "line " + line;
    }

    /** The value, or null if the field is missing, null or empty. */
    @Nullable
    Object get(Field field) {
        Object value = values.get(field);
        return TaskFields.isGiven(field, value) ? value : null;
    }
}
