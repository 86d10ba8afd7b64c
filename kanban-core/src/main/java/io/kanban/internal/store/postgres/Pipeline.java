package io.kanban.internal.store.postgres;

import io.kanban.internal.store.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Statements on one connection, in few round trips: one whose result nobody needs waits, and travels with the next.
 * Its error then surfaces there, which is soon enough, since any error ends the transaction.
 */
final class Pipeline extends Sql {
    /** The server prepares each combination of statements by itself, so only short and common ones are combined. */
    private static final int MOST_VALUES = 64;

    private static final int MOST_WAITING = 12;

    private final Connection connection;
    private final List<Step> waiting;

    @FunctionalInterface
    interface Answer {
        void read(PreparedStatement statement) throws SQLException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Steps are never compared, and their values never change.
    private record Step(
            String text,
            @Nullable Object[] values,
            @Nullable Answer answer) {}

    Pipeline(Connection connection, Supplier<Handle> handle) {
        super(handle, () -> {});
        this.connection = connection;
        this.waiting = new ArrayList<>();
    }

    /** Sends the statement with the next. It does not count as a write. */
    void later(String statement, @Nullable Object... values) {
        waiting.add(new Step(statement, values, null));
    }

    void later(Answer answer, String statement, @Nullable Object... values) {
        waiting.add(new Step(statement, values, answer));
    }

    /** Forgets the statements that were not sent. */
    void discard() {
        waiting.clear();
    }

    @Override
    public void send(String statement, @Nullable Object... values) {
        countWrite();
        enqueue(new Step(statement, values, null));
        if (values.length > MOST_VALUES || waiting.size() >= MOST_WAITING) {
            flush();
        }
    }

    @Override
    public int update(String statement, @Nullable Object... values) {
        countWrite();
        int[] changed = new int[1];
        enqueue(new Step(statement, values, answer -> changed[0] = answer.getUpdateCount()));
        flush();
        return changed[0];
    }

    @Override
    public void updateEach(String statement, List<@Nullable Object[]> rows) {
        if (rows.size() <= 2) {
            rows.forEach(row -> send(statement, row));
            return;
        }
        countWrite();
        flush();
        try (PreparedStatement batch = connection.prepareStatement(statement)) {
            for (@Nullable Object[] row : rows) {
                bind(batch, 0, row);
                batch.addBatch();
            }
            batch.executeBatch();
        } catch (SQLException failed) {
            // The batch's own message quotes the statement with its values.
            throw new ServerFailure(Objects.requireNonNullElse(failed.getNextException(), failed));
        }
    }

    @Override
    public <T> List<T> list(String statement, RowReader<T> reader, @Nullable Object... values) {
        List<T> all = new ArrayList<>();
        enqueue(new Step(statement, values, answer -> {
            for (ResultSet rows = answer.getResultSet(); rows.next(); ) {
                all.add(reader.read(rows));
            }
        }));
        flush();
        return all;
    }

    @Override
    public <T> T dao(Class<T> type) {
        flush();
        return super.dao(type);
    }

    /** One round trip, if anything waits. */
    void flush() {
        if (waiting.isEmpty()) {
            return;
        }
        List<Step> steps = List.copyOf(waiting);
        waiting.clear();
        try (PreparedStatement statement = connection.prepareStatement(textOf(steps))) {
            int bound = 0;
            for (Step step : steps) {
                bound = bind(statement, bound, step.values());
            }
            statement.execute();
            for (Step step : steps) {
                Answer answer = step.answer();
                if (answer != null) {
                    answer.read(statement);
                }
                statement.getMoreResults();
            }
        } catch (SQLException failed) {
            throw new ServerFailure(failed);
        }
    }

    private void enqueue(Step step) {
        if (step.values().length > MOST_VALUES) {
            flush();
        }
        waiting.add(step);
    }

    private static String textOf(List<Step> steps) {
        if (steps.size() == 1) {
            return steps.get(0).text();
        }
        StringBuilder text = new StringBuilder(1024);
        for (Step step : steps) {
            text.append(text.isEmpty() ? "" : ";").append(step.text());
        }
        return text.toString();
    }

    private static int bind(PreparedStatement statement, int before, @Nullable Object[] values) throws SQLException {
        int position = before;
        for (Object value : values) {
            if (value instanceof String) {
                // Untyped, like a null: the driver prepares a statement again whenever a parameter's type changes.
                statement.setObject(++position, value, Types.OTHER);
            } else {
                set(statement, ++position, value);
            }
        }
        return position;
    }
}
