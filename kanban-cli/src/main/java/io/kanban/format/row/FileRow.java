package io.kanban.format.row;

import io.kanban.format.field.RowField;
import io.kanban.format.field.TaskFields;
import io.kanban.internal.spi.ImportRow;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row's values as the file holds them.
 *
 * @param place where it starts, such as "line 7"
 */
public record FileRow(String place, Map<RowField, @Nullable Object> values, ImportRow.History history) {
    public FileRow(long line, Map<RowField, @Nullable Object> values) {
        this("line " + line, values, ImportRow.History.NONE);
    }

    /** The value, or null if the field is missing, null or empty. */
    @Nullable
    Object get(RowField field) {
        Object value = values.get(field);
        return TaskFields.isGiven(field, value) ? value : null;
    }
}
