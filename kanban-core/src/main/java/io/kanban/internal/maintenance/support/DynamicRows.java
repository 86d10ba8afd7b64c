package io.kanban.internal.maintenance.support;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Writes rows whose table and columns are known only at run time. Their values pass to the driver unchanged. */
public final class DynamicRows {
    private DynamicRows() {}

    /** A name of a table or a column, as SQL. */
    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quoted(List<String> names) {
        return names.stream().map(DynamicRows::quoted).collect(Collectors.joining(", "));
    }

    /** Inserts the rows with a statement that starts with the head, such as {@code INSERT INTO tasks}. */
    public static void insert(Handle handle, String head, List<String> columns, List<@Nullable Object[]> rows) {
        run(handle, head + " (" + quoted(columns) + ") VALUES ", columns.size(), rows);
    }

    /** Sets columns of the one row of the table {@code board}. */
    public static void updateBoard(Handle handle, Map<String, @Nullable Object> values) {
        List<@Nullable Object[]> row = new ArrayList<>();
        row.add(values.values().toArray());
        run(handle, "UPDATE board SET (" + quoted(List.copyOf(values.keySet())) + ") = ", values.size(), row);
    }

    private static void run(Handle handle, String head, int width, List<@Nullable Object[]> rows) {
        // The parameters are numbered, since a column's own name need not be a valid name for one.
        List<String> names =
                IntStream.range(0, width).mapToObj(i -> "value" + i).toList();
        try (PreparedBatch batch = handle.prepareBatch(head + "(:" + String.join(", :", names) + ")")) {
            for (@Nullable Object[] row : rows) {
                for (int i = 0; i < width; i++) {
                    batch.bind(names.get(i), unchanged(row[i]));
                }
                batch.add();
            }
            batch.execute();
        }
    }

    private static Argument unchanged(@Nullable Object value) {
        return (position, statement, context) -> statement.setObject(position, value);
    }
}
