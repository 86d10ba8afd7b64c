package io.kanban.internal.maintenance.support;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementBuilder;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** Writes rows whose table and columns are known only at run time. Their values pass to the driver unchanged. */
public final class DynamicRows {
    /** Starting a statement costs several times as much as a row does. */
    private static final int ROWS_A_STATEMENT = 128;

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
        // The first column counts as used in any case, so that there is a value to bind.
        int[] used = IntStream.range(0, columns.size())
                .filter(column -> column == 0 || rows.stream().anyMatch(row -> row[column] != null))
                .toArray();
        String[] marks = new String[columns.size()];
        Arrays.fill(marks, "NULL");
        Arrays.stream(used).forEach(column -> marks[column] = "?");
        String group = "(" + String.join(", ", marks) + ")";
        String start = head + " (" + quoted(columns) + ") VALUES " + group;
        int grouped = rows.size() - rows.size() % ROWS_A_STATEMENT;
        run(
                handle,
                start + (", " + group).repeat(ROWS_A_STATEMENT - 1),
                used,
                ROWS_A_STATEMENT,
                rows.subList(0, grouped));
        run(handle, start, used, 1, rows.subList(grouped, rows.size()));
    }

    /** Sets columns of the one row of the table {@code board}. */
    public static void updateBoard(Handle handle, Map<String, @Nullable Object> values) {
        List<@Nullable Object[]> row = new ArrayList<>();
        row.add(values.values().toArray());
        String text = "UPDATE board SET (" + quoted(List.copyOf(values.keySet())) + ") = (?"
                + ", ?".repeat(values.size() - 1) + ")";
        run(handle, text, IntStream.range(0, values.size()).toArray(), 1, row);
    }

    /** The values go straight to the driver, because Jdbi's binding of each one by name is slow for whole tables. */
    private static void run(Handle handle, String text, int[] columns, int rowsEach, List<@Nullable Object[]> rows) {
        if (rows.isEmpty()) {
            return;
        }
        StatementBuilder statements = handle.getStatementBuilder();
        // The handle's own builder makes the statement, so that a board's transaction knows that it has written.
        try (Update update = handle.createUpdate(text)) {
            PreparedStatement batch = statements.create(handle.getConnection(), text, update.getContext());
            try {
                int bound = 0;
                for (@Nullable Object[] row : rows) {
                    for (int column : columns) {
                        batch.setObject(++bound, row[column]);
                    }
                    if (bound == rowsEach * columns.length) {
                        batch.addBatch();
                        bound = 0;
                    }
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
