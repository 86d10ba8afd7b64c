package io.kanban.internal.store;

import io.kanban.BoardDamagedException;
import io.kanban.InvalidInputException;
import io.kanban.TaskStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of column for which a {@link ResultSet} has no method of its own. */
public final class ColumnValues {
    private ColumnValues() {}

    public static @Nullable Long nullableLong(ResultSet row, String column) throws SQLException {
        long value = row.getLong(column);
        return value == 0 && row.wasNull() ? null : value;
    }

    public static @Nullable Integer nullableInt(ResultSet row, String column) throws SQLException {
        int value = row.getInt(column);
        return value == 0 && row.wasNull() ? null : value;
    }

    /** Both databases store a flag as 0 or 1. */
    public static boolean flag(ResultSet row, String column) throws SQLException {
        return row.getInt(column) != 0;
    }

    public static TaskStatus status(String stored) {
        try {
            return TaskStatus.parse(stored);
        } catch (InvalidInputException garbled) {
            throw garbled("status", garbled);
        }
    }

    public static BoardDamagedException garbled(String what, @Nullable Throwable cause) {
        return new BoardDamagedException("damaged", "a stored " + what + " is garbled", "Run `kanban doctor`.", cause);
    }

    /** The variables in a column that holds a JSON object. */
    public static Map<String, String> variables(@Nullable String json) {
        if (json == null) {
            return Map.of();
        }
        Map<String, String> env = new TreeMap<>();
        FlatJson.readObject(json).forEach((name, value) -> env.put(name, value.toString()));
        return Collections.unmodifiableMap(env);
    }
}
