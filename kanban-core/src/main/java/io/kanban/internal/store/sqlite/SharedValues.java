package io.kanban.internal.store.sqlite;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows to insert, with a value that they all share given only once. Binding a value is a native call, and the rows of
 * a bulk write differ in few of their columns.
 */
final class SharedValues {
    private final List<@Nullable Object[]> rows;
    private final boolean[] varies;
    private int varying;

    SharedValues(List<@Nullable Object[]> rows) {
        this.rows = rows;
        @Nullable Object[] first = rows.get(0);
        varies = new boolean[first.length];
        varies[0] = true; // VALUES needs a column, even if the rows are all alike.
        for (@Nullable Object[] row : rows) {
            for (int column = 1; column < row.length; column++) {
                if (!varies[column] && !Objects.equals(row[column], first[column])) {
                    varies[column] = true;
                }
            }
        }
        for (boolean differs : varies) {
            varying += differs ? 1 : 0;
        }
    }

    /** A query that gives the rows in their order. Its WHERE tells a following ON CONFLICT from a join's ON. */
    String select() {
        StringBuilder select = new StringBuilder(" SELECT ");
        for (int column = 0, listed = 0; column < varies.length; column++) {
            select.append(column == 0 ? "" : ",").append(varies[column] ? "column" + ++listed : "?");
        }
        String group = "(?" + ",?".repeat(varying - 1) + ")";
        return select + " FROM (VALUES " + group + ("," + group).repeat(rows.size() - 1) + ") WHERE true";
    }

    /** The parameters of {@link #select}. */
    @Nullable
    Object[] values() {
        @Nullable Object[] values = new @Nullable Object[varies.length + (rows.size() - 1) * varying];
        int[] listed = new int[varying];
        int next = 0;
        for (int column = 0, count = 0; column < varies.length; column++) {
            if (varies[column]) {
                listed[count++] = column;
            } else {
                values[next++] = rows.get(0)[column];
            }
        }
        for (@Nullable Object[] row : rows) {
            for (int column : listed) {
                values[next++] = row[column];
            }
        }
        return values;
    }
}
