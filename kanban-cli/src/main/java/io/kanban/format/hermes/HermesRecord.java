package io.kanban.format.hermes;

import io.kanban.InvalidInputException;
import io.kanban.format.field.Dates;
import io.kanban.format.field.JsonValues;
import io.kanban.format.time.Zone;
import io.kanban.internal.text.Checks;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A row of a Hermes table, whose columns may be missing or hold the wrong type. {@link #take} removes a column once its
 * value has been understood, so {@link #rest} returns exactly what the import could not use.
 */
final class HermesRecord {
    private static final Dates UTC = new Dates(Instant.EPOCH, Zone.UTC);

    private final Map<String, Object> columns;

    /** The map must hold no nulls. The record removes entries from it. */
    HermesRecord(Map<String, Object> columns) {
        this.columns = columns;
    }

    Map<String, Object> rest() {
        return columns;
    }

    @Nullable
    String text(String column) {
        Object value = columns.get(column);
        return value == null ? null : value.toString();
    }

    @Nullable
    String takeText(String column) {
        Object value = columns.remove(column);
        return value == null ? null : value.toString();
    }

    /** The column as {@code reader} makes it, or null if it is missing or refused. */
    <T> @Nullable T read(String column, Function<Object, T> reader) {
        Object value = columns.get(column);
        try {
            return value == null ? null : reader.apply(value);
        } catch (InvalidInputException senseless) {
            return null;
        }
    }

    /** Like {@link #read}, and removes a column that was understood. */
    <T> @Nullable T take(String column, Function<Object, T> reader) {
        T value = read(column, reader);
        if (value != null) {
            columns.remove(column);
        }
        return value;
    }

    String takeName(String column, String otherwise) {
        return Objects.requireNonNullElse(take(column, value -> Checks.name(column, value.toString())), otherwise);
    }

    @Nullable
    Instant takeTime(String column) {
        return take(
                column,
                value -> value instanceof Long seconds && seconds >= 0 && seconds <= Integer.MAX_VALUE
                        ? Instant.ofEpochSecond(seconds)
                        : UTC.time(column, value));
    }

    Instant takeTime(String column, Instant otherwise) {
        return Objects.requireNonNullElse(takeTime(column), otherwise);
    }

    /** The members of a column that holds a JSON object; empty if it holds anything else. */
    Optional<Map<?, ?>> object(String column) {
        Object parsed =
                read(column, value -> Objects.requireNonNullElse(JsonValues.parse(column, value.toString()), ""));
        return parsed instanceof Map<?, ?> members ? Optional.of(members) : Optional.empty();
    }
}
