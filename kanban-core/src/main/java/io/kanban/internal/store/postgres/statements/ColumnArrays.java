package io.kanban.internal.store.postgres.statements;

import io.kanban.internal.store.fast.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows turned into one array for each column, so that one short statement writes any number of them. The server's
 * cost of starting a statement is several times that of writing a row.
 */
public final class ColumnArrays {
    private static final Pattern UPDATE_BY_ID =
            Pattern.compile("(UPDATE \\w+ SET )((?:\\w+ = \\?(?:, )?)+) WHERE id = \\?");

    /** Fewer rows are too often alike by chance, and the server would prepare a statement for each pattern. */
    private static final int FEWEST_SHARING = 32;

    /** For each column: a parameter with its type, or NULL where no row has a value to tell the type by. */
    private final List<String> expressions = new ArrayList<>();

    private final List<@Nullable Object[]> arrays = new ArrayList<>();

    /** Each value is a string, a number, a flag or null. */
    public ColumnArrays(List<@Nullable Object[]> rows) {
        for (int column = 0; column < rows.get(0).length; column++) {
            @Nullable String[] texts = null;
            @Nullable Long[] numbers = null;
            for (int row = 0; row < rows.size(); row++) {
                Object value = rows.get(row)[column];
                if (value instanceof String text) {
                    texts = texts != null ? texts : new @Nullable String[rows.size()];
                    texts[row] = text;
                } else if (value != null) {
                    numbers = numbers != null ? numbers : new @Nullable Long[rows.size()];
                    numbers[row] = value instanceof Boolean flag ? (flag ? 1L : 0L) : ((Number) value).longValue();
                }
            }
            expressions.add(texts != null ? "?::text[]" : numbers != null ? "?::bigint[]" : "NULL");
            if (texts != null) {
                arrays.add(texts);
            } else if (numbers != null) {
                arrays.add(numbers);
            }
        }
    }

    public static boolean isUpdateById(String statement) {
        return UPDATE_BY_ID.matcher(statement).matches();
    }

    /** A value that many rows all share is sent once. The rows of a bulk write differ in few of their columns. */
    public void insert(Sql sql, String head, String tail) {
        List<String> selected = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (String expression : expressions) {
            if (expression.equals("NULL")) {
                selected.add(expression);
                continue;
            }
            @Nullable Object[] array = arrays.get(values.size());
            // One column must stay an array, which gives the number of rows.
            boolean shared = !values.isEmpty() && array.length >= FEWEST_SHARING && allEqual(array);
            selected.add(shared ? expression.replace("[]", "") : "unnest(" + expression + ")");
            values.add(shared ? array[0] : array);
        }
        sql.send(head + " SELECT " + String.join(",", selected) + tail, values.toArray());
    }

    private static boolean allEqual(@Nullable Object[] values) {
        return Arrays.equals(values, 0, values.length - 1, values, 1, values.length);
    }

    /** Without a join, for which the planner might read the whole table. Each id must be there only once. */
    public void updateById(Sql sql, String statement) {
        Matcher parts = UPDATE_BY_ID.matcher(statement);
        if (!parts.matches()) {
            throw new IllegalArgumentException(statement);
        }
        String[] names = parts.group(2).replace(" = ?", "").split(", ", -1);
        StringBuilder text = new StringBuilder(parts.group(1));
        List<String> assigned = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            if (expressions.get(i).equals("NULL")) {
                text.append(names[i]).append(" = NULL, ");
            } else {
                assigned.add(names[i]);
                values.add("(" + expressions.get(i) + ")[place]");
            }
        }
        if (assigned.isEmpty()) {
            text.setLength(text.length() - ", ".length());
        } else {
            text.append("(" + String.join(",", assigned) + ") = (SELECT " + String.join(",", values)
                    + " FROM array_position(?::bigint[], id) AS place)");
            arrays.add(arrays.get(arrays.size() - 1));
        }
        sql.send(text + " WHERE id = ANY (?::bigint[])", arrays.toArray());
    }
}
