package io.kanban.internal.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The values of one row, which are read once each, from left to right. */
public interface RowValues {
    /** The columns of the result's current row. */
    static RowValues of(ResultSet row) {
        return new RowValues() {
            private int column;

            @Override
            public long number() throws SQLException {
                return row.getLong(++column);
            }

            @Override
            public @Nullable Long nullableNumber() throws SQLException {
                long value = number();
                return value == 0 && row.wasNull() ? null : value;
            }

            @Override
            public @Nullable String nullableText() throws SQLException {
                return row.getString(++column);
            }
        };
    }

    /** A null reads as 0. */
    long number() throws SQLException;

    @Nullable
    Long nullableNumber() throws SQLException;

    @Nullable
    String nullableText() throws SQLException;

    default String text() throws SQLException {
        String text = nullableText();
        if (text == null) {
            throw ColumnValues.garbled("text", null);
        }
        return text;
    }

    default int whole() throws SQLException {
        return (int) number();
    }

    default @Nullable Integer nullableWhole() throws SQLException {
        Long value = nullableNumber();
        return value == null ? null : Integer.valueOf(value.intValue());
    }

    /** Both databases store a flag as 0 or 1. */
    default boolean flag() throws SQLException {
        return number() != 0;
    }
}
