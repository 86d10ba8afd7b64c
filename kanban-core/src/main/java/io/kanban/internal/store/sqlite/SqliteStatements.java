package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.Handles;
import io.kanban.internal.store.ObservedStatements;
import io.kanban.internal.store.Sql;
import java.sql.Connection;
import org.jdbi.v3.core.Handle;

/** Runs one connection's statements through Jdbi, and keeps them prepared. */
final class SqliteStatements extends Sql {
    private final Handles handles;
    private final Connection connection;
    private final StatementCache cache;
    private final ImmediateTransactions transactions;

    SqliteStatements(Handles handles, Connection connection, StatementCache cache, ImmediateTransactions transactions) {
        super(handles.open(connection, cache), transactions);
        this.handles = handles;
        this.connection = connection;
        this.cache = cache;
        this.transactions = transactions;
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
}
