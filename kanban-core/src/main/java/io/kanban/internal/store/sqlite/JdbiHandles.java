package io.kanban.internal.store.sqlite;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jdbi.v3.sqlobject.SqlObjectPlugin;
import org.sqlite.SQLiteConnection;

/** Sets Jdbi up on a connection. */
final class JdbiHandles {
    private JdbiHandles() {}

    static Handle open(SQLiteConnection connection, StatementCache statements, ImmediateTransactions transactions) {
        Jdbi jdbi = Jdbi.create(connection).installPlugin(new SqlObjectPlugin());
        jdbi.setTransactionHandler(transactions);
        jdbi.getConfig(SqlStatements.class).setTemplateEngine(TemplateEngine.NOP);
        // Otherwise bound values, which are users' text and tokens, appear in error messages.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return jdbi.open().setStatementBuilder(statements);
    }
}
