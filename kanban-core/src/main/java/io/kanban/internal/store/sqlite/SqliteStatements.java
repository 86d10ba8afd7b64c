package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.Handles;
import io.kanban.internal.store.ObservedStatements;
import io.kanban.internal.store.fast.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** Runs one connection's statements through two Jdbi handles, which share its prepared statements: one for the positional statements of the fast path, and one for DAOs. */
final class SqliteStatements extends Sql {
    private static final int MOST_UNSHARED = 4;
    /** Beyond this, a statement inserts a number of rows that is a power of two, so that few statements are cached. */
    private static final int MOST_OF_ANY_COUNT = 16;

    private final Handles handles;
    private final Handle positional;
    private final Connection connection;
    private final StatementCache cache;
    private final ImmediateTransactions transactions;

    SqliteStatements(Handles handles, Connection connection, StatementCache cache, ImmediateTransactions transactions) {
        positional = handles.open(connection, cache);
        Parameters.allowOn(positional);
        this.handles = handles;
        this.connection = connection;
        this.cache = cache;
        this.transactions = transactions;
    }

    @Override
    public int update(String statement, @Nullable Object... values) {
        return execute(statement, Collections.<@Nullable Object[]>singletonList(values));
    }

    @Override
    public void updateEach(String statement, List<@Nullable Object[]> rows) {
        if (!rows.isEmpty()) {
            execute(statement, rows);
        }
    }

    @Override
    public void insert(String head, List<@Nullable Object[]> rows, String tail) {
        for (int from = 0, count; from < rows.size(); from += count) {
            int left = rows.size() - from;
            count = left <= MOST_OF_ANY_COUNT ? left : Math.min(MOST_ROWS, Integer.highestOneBit(left));
            List<@Nullable Object[]> slice = rows.subList(from, from + count);
            if (count <= MOST_UNSHARED) {
                super.insert(head, slice, tail);
            } else {
                SharedValues shared = new SharedValues(slice);
                update(head + shared.select() + tail, shared.values());
            }
        }
    }

    @Override
    protected boolean packsRows() {
        return true;
    }

    @Override
    public <T> List<T> list(String statement, RowReader<T> reader, @Nullable Object... values) {
        transactions.run();
        try (Query query = positional.createQuery(withOnePlan(statement))) {
            return query.addCustomizer(new Parameters(Collections.<@Nullable Object[]>singletonList(values)))
                    .scanResultSet((results, context) -> {
                        try (ResultSet rows = results.get()) {
                            List<T> all = new ArrayList<>();
                            while (rows.next()) {
                                all.add(reader.read(rows));
                            }
                            return all;
                        }
                    });
        }
    }

    @Override
    protected Handle openHandle() {
        return handles.open(connection, new ObservedStatements(cache, mayWrite -> {
            transactions.run();
            if (mayWrite) {
                countWrite();
            }
        }));
    }

    private int execute(String statement, List<@Nullable Object[]> rows) {
        transactions.run();
        countWrite();
        try (Update update = positional.createUpdate(statement)) {
            return update.addCustomizer(new Parameters(rows)).execute();
        }
    }

    /**
     * If a bare parameter is compared with an indexed column, SQLite may prepare the query again for each new value, which
     * takes several times as long as running it. The unary plus changes no value, and keeps the planner from looking at it.
     */
    private static String withOnePlan(String query) {
        return query.replace("= ?", "= +?");
    }
}
