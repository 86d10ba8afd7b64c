package io.kanban.internal.maintenance.support;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementBuilder;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jdbi.v3.core.statement.Update;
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

    /** The values go straight to the driver, because Jdbi's binding of each one by name is slow for whole tables. */
    private static void run(Handle handle, String head, int width, List<@Nullable Object[]> rows) {
        String text = head + "(?" + ", ?".repeat(width - 1) + ")";
        StatementBuilder statements = handle.getStatementBuilder();
        // The handle's own builder makes the statement, so that a board's transaction knows that it has written.
        try (Update update = handle.createUpdate(text)) {
            PreparedStatement batch = statements.create(handle.getConnection(), text, update.getContext());
            try {
                for (@Nullable Object[] row : rows) {
                    for (int i = 0; i < width; i++) {
                        batch.setObject(i + 1, row[i]);
                    }
                    batch.addBatch();
                }
                batch.executeBatch();
            } finally {
                statements.close(handle.getConnection(), text, batch);
            }
        } catch (SQLException failed) {
            throw new UnableToExecuteStatementException(failed, null);
        }
    }
}
