package io.kanban.internal.store.fast;

import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.RowValues;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A row that SQLite has packed into one JSON array. Its driver makes one or two native calls for each column that is
 * read, and for a row as wide as a task's those cost several times as much as finding the row.
 */
public final class PackedRow {
    private static final int NULL_AND_COMMA = "null,".length();

    /** A little more than a task has. */
    private static final int MOST_COLUMNS = 56;

    private final byte[] json;
    private int at = 1;

    private PackedRow(byte[] json) {
        this.json = json;
    }

    /** The start of a query for these columns. It ends with FROM. */
    public static String selectFrom(String columns, boolean packed) {
        return "SELECT " + (packed ? "json_array(" + columns + ")" : columns) + " FROM ";
    }

    /** The current row of a query that starts with {@link #selectFrom}. */
    public static RowValues values(ResultSet row, boolean packed) throws SQLException {
        return packed ? new PackedRow(row.getBytes(1)).unpack() : RowValues.of(row);
    }

    private RowValues unpack() {
        @Nullable Object[] values = new @Nullable Object[MOST_COLUMNS];
        for (int column = 0; at < json.length; column++) {
            if (json[at] == 'n') {
                at += NULL_AND_COMMA;
            } else {
                values[column] = json[at] == '"' ? text() : number();
            }
        }
        return new RowValues(values);
    }

    private long number() {
        boolean negative = json[at] == '-';
        int end = negative ? at + 1 : at;
        long value = 0;
        for (; json[end] >= '0' && json[end] <= '9'; end++) {
            value = value * 10 + json[end] - '0';
        }
        if (json[end] != ',' && json[end] != ']') {
            throw ColumnValues.garbled("number", null);
        }
        at = end + 1;
        return negative ? -value : value;
    }

    private String text() {
        int start = at + 1;
        int end = start;
        boolean escaped = false;
        for (; json[end] != '"'; end++) {
            if (json[end] == '\\') {
                escaped = true;
                end++;
            }
        }
        at = end + 2;
        String text = new String(json, start, end - start, StandardCharsets.UTF_8);
        return escaped ? FlatJson.readArray("[\"" + text + "\"]").get(0) : text;
    }
}
