package io.kanban.internal.store.fast;

import io.kanban.internal.store.Daos;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.TransactionConnection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The thin layer on which the create, claim and complete path runs its statements. Each back end has a subclass that
 * runs them in its own way. Parameters are positional: strings, longs, ints, booleans (stored as 0 and 1) and byte
 * arrays. Every result is read to its end, because an open cursor breaks BEGIN, COMMIT and ROLLBACK in SQLite.
 */
public abstract class Sql implements TransactionConnection {
    /** The longest list or row group in one statement. Lengths are powers of two, so that few statements are cached. */
    protected static final int MOST_ROWS = 256;

    private static final int FEWEST_ALIKE = 8;

    private long writes;
    private @Nullable Daos daos;

    /** The statements of a transaction's connection. */
    public static Sql of(Transaction transaction) {
        return (Sql) transaction.connection();
    }

    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }

    public static <T> List<@Nullable Object[]> rows(Collection<T> items, Function<T, @Nullable Object[]> toRow) {
        List<@Nullable Object[]> rows = new ArrayList<>(items.size());
        for (T item : items) {
            rows.add(toRow.apply(item));
        }
        return rows;
    }

    public static @Nullable Long nullableLong(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return value == 0 && row.wasNull() ? null : value;
    }

    @Override
    public final long writes() {
        return writes;
    }

    @Override
    public final Daos daos() {
        if (daos == null) {
            daos = new Daos(openHandle());
        }
        return daos;
    }

    /** A handle for named parameters, whose statements keep their order with this object's and count as they do. */
    protected abstract Handle openHandle();

    /** Whether wide rows are read faster as a {@link PackedRow}. */
    protected boolean packsRows() {
        return false;
    }

    /** Runs a write, and returns the number of rows that it changed. */
    public abstract int update(String statement, @Nullable Object... values);

    /** Runs one statement for each row. */
    public abstract void updateEach(String statement, List<@Nullable Object[]> rows);

    /** Runs a statement that only reads. */
    public abstract <T> List<T> list(String statement, RowReader<T> reader, @Nullable Object... values);

    /** Like {@link #update}, without the count, so that it may travel with the next statement and fail there. */
    public void send(String statement, @Nullable Object... values) {
        update(statement, values);
    }

    /** Runs {@code head WHERE id = ?} for rows that each end with their id. Alike neighbours share one statement. */
    public final void updateById(String head, List<@Nullable Object[]> rows) {
        List<@Nullable Object[]> singles = new ArrayList<>();
        for (int from = 0, to; from < rows.size(); from = to) {
            @Nullable Object[] first = rows.get(from);
            int width = first.length - 1;
            List<@Nullable Object> ids = new ArrayList<>();
            for (to = from; to < rows.size() && Arrays.equals(first, 0, width, rows.get(to), 0, width); to++) {
                ids.add(rows.get(to)[width]);
            }
            if (ids.size() < FEWEST_ALIKE) {
                singles.addAll(rows.subList(from, to));
            } else {
                updateIn(head + " WHERE id IN (?*)", ids, Arrays.copyOf(first, width));
            }
        }
        updateEach(head + " WHERE id = ?", singles);
    }

    /** Runs {@code head VALUES (...), (...) tail} in as few statements as will do, in the rows' order. */
    public void insert(String head, List<@Nullable Object[]> rows, String tail) {
        for (int from = 0; from < rows.size(); ) {
            int left = rows.size() - from;
            int count = left <= 4 ? left : Math.min(MOST_ROWS, Integer.highestOneBit(left));
            int width = rows.get(from).length;
            @Nullable Object[] values = new @Nullable Object[count * width];
            for (int i = 0; i < count; i++) {
                System.arraycopy(rows.get(from + i), 0, values, i * width, width);
            }
            String group = "(" + marks(width) + ")";
            send(head + " VALUES " + group + ("," + group).repeat(count - 1) + tail, values);
            from += count;
        }
    }

    public <T> Optional<T> first(String statement, RowReader<T> reader, @Nullable Object... values) {
        List<T> all = list(statement, reader, values);
        return all.isEmpty() ? Optional.empty() : Optional.of(all.get(0));
    }

    /** The first column of the first row; 0 if there is none, or it is null. */
    public long number(String statement, @Nullable Object... values) {
        return first(statement, row -> row.getLong(1), values).orElse(0L);
    }

    /** Runs a query whose only parameter is one {@code (?*)}, for the keys, a slice at a time in their order. */
    public <T> List<T> listIn(String statement, RowReader<T> reader, Collection<?> keys) {
        List<T> all = new ArrayList<>();
        for (Object[] slice : slices(keys)) {
            all.addAll(list(statement.replace("?*", marks(slice.length)), reader, slice));
        }
        return all;
    }

    /** Runs a write whose last parameter is {@code (?*)}, for the keys; {@code leading} fills those before it. */
    public int updateIn(String statement, Collection<?> keys, @Nullable Object... leading) {
        int changed = 0;
        for (Object[] slice : slices(keys)) {
            @Nullable Object[] values = Arrays.copyOf(leading, leading.length + slice.length);
            System.arraycopy(slice, 0, values, leading.length, slice.length);
            changed += update(statement.replace("?*", marks(slice.length)), values);
        }
        return changed;
    }

    private static String marks(int count) {
        return "?" + ",?".repeat(count - 1);
    }

    protected final void countWrite() {
        writes++;
    }

    private static List<Object[]> slices(Collection<?> keys) {
        Object[] all = keys.toArray();
        List<Object[]> slices = new ArrayList<>();
        for (int from = 0; from < all.length; from += MOST_ROWS) {
            int count = Math.min(MOST_ROWS, all.length - from);
            Object[] slice = new Object[count == 1 ? 1 : Integer.highestOneBit(count - 1) * 2];
            System.arraycopy(all, from, slice, 0, count);
            Arrays.fill(slice, count, slice.length, slice[count - 1]);
            slices.add(slice);
        }
        return slices;
    }

    public static void set(PreparedStatement statement, int position, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(position, Types.NULL);
        } else if (value instanceof String text) {
            statement.setString(position, text);
        } else if (value instanceof Long number) {
            statement.setLong(position, number);
        } else if (value instanceof Integer number) {
            statement.setInt(position, number);
        } else if (value instanceof Boolean flag) {
            statement.setInt(position, flag ? 1 : 0);
        } else {
            statement.setBytes(position, (byte[]) value);
        }
    }
}
