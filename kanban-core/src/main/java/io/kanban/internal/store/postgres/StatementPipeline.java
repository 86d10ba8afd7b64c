package io.kanban.internal.store.postgres;

import io.kanban.internal.store.Handles;
import io.kanban.internal.store.ObservedStatements;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.postgres.statements.ColumnArrays;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Sends statements on one connection in as few round trips as possible. A statement whose result is not needed is
 * queued and sent with the next one. Any error in it appears only then, which is early enough, since any error ends the
 * transaction.
 */
final class StatementPipeline extends Sql {
    /** The server prepares each combination of statements by itself, so only short and common ones are combined. */
    private static final int MOST_VALUES = 64;

    private static final int MOST_WAITING = 12;
    private static final int MOST_INSERTED = 1_024;

    /** Kept small, because each updated row searches the array of ids for its position. */
    private static final int MOST_UPDATED = 128;

    private final Connection connection;
    private final Supplier<Handles> handles;
    private final Function<SQLException, ServerFailure> failures;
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

    StatementPipeline(
            Connection connection, Supplier<Handles> handles, Function<SQLException, ServerFailure> failures) {
        this.handles = handles;
        this.connection = connection;
        this.failures = failures;
        this.waiting = new ArrayList<>();
    }

    /** Queues a statement to be sent with the next one. It does not count as a write. */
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
        if (rows.size() > 1 && ColumnArrays.isUpdateById(statement) && idsDiffer(rows)) {
            inSlices(rows, MOST_UPDATED, slice -> new ColumnArrays(slice).updateById(this, statement));
        } else {
            rows.forEach(row -> send(statement, row));
        }
    }

    @Override
    public void insert(String head, List<@Nullable Object[]> rows, String tail) {
        if (rows.size() <= 2) {
            super.insert(head, rows, tail);
        } else {
            inSlices(rows, MOST_INSERTED, slice -> new ColumnArrays(slice).insert(this, head, tail));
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
    protected Handle openHandle() {
        return handles.get().open(connection, new ObservedStatements(new DefaultStatementBuilder(), mayWrite -> {
            flush();
            if (mayWrite) {
                countWrite();
            }
        }));
    }

    /** The connection itself, for a script of many statements. It sends nothing that is queued. */
    Connection connection() {
        return connection;
    }

    /** Sends the queued statements, if there are any, in one round trip. */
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
            throw failures.apply(failed);
        }
    }

    private void inSlices(List<@Nullable Object[]> rows, int most, Consumer<List<@Nullable Object[]>> write) {
        for (int from = 0; from < rows.size(); from += most) {
            write.accept(rows.subList(from, Math.min(rows.size(), from + most)));
            if (rows.size() > most) {
                flush();
            }
        }
    }

    private static boolean idsDiffer(List<@Nullable Object[]> rows) {
        Set<@Nullable Object> ids = new HashSet<>();
        return rows.stream().allMatch(row -> ids.add(row[row.length - 1]));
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

    private int bind(PreparedStatement statement, int before, @Nullable Object[] values) throws SQLException {
        int position = before;
        for (Object value : values) {
            if (value instanceof String) {
                // Untyped, like a null: the driver prepares a statement again whenever a parameter's type changes.
                statement.setObject(++position, value, Types.OTHER);
            } else if (value instanceof Object[] array) {
                String type = array instanceof String[] ? "text" : "int8";
                statement.setArray(++position, connection.createArrayOf(type, array));
            } else {
                set(statement, ++position, value);
            }
        }
        return position;
    }
}
