package io.kanban.internal.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row, which are read once each, from left to right. They are fetched in a loop first. If each were
 * fetched where it is used, the optimising compiler would copy the driver's code into every one of those places, which
 * keeps a core busy for much of a short program's life.
 */
public final class RowValues {
    private final @Nullable Object[] values;
    private int next;

    /** Each value is a long, a string or null. */
    public RowValues(@Nullable Object[] values) {
        this.values = values;
    }

    /** The columns of the result's current row. */
    public static RowValues of(ResultSet row) throws SQLException {
        @Nullable Object[] values = new @Nullable Object[row.getMetaData().getColumnCount()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.getObject(i + 1);
            values[i] = value instanceof Integer small ? Long.valueOf(small) : value;
        }
        return new RowValues(values);
    }

    /** Passes over the next value if it is null. */
    public boolean skipNull() {
        boolean isNull = values[next] == null;
        next += isNull ? 1 : 0;
        return isNull;
    }

    /** A null reads as 0. */
    public long number() {
        Long value = nullableNumber();
        return value == null ? 0 : value;
    }

    public @Nullable Long nullableNumber() {
        Object value = values[next++];
        if (value != null && !(value instanceof Long)) {
            throw ColumnValues.garbled("number", null);
        }
        return (Long) value;
    }

    public @Nullable String nullableText() {
        return skipNull() ? null : text();
    }

    public String text() {
        if (values[next++] instanceof String text) {
            return text;
        }
        throw ColumnValues.garbled("text", null);
    }

    public int whole() {
        return (int) number();
    }

    public @Nullable Integer nullableWhole() {
        return skipNull() ? null : Integer.valueOf(whole());
    }

    /** Both databases store a flag as 0 or 1. */
    public boolean flag() {
        return number() != 0;
    }
}
