package io.kanban.internal.store;

import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import org.jdbi.v3.core.statement.StatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * Tells the back end of each statement that Jdbi is about to run, and whether it may write. Group commit has to know
 * whether a failed body changed anything, and PostgreSQL has to send its deferred statements first.
 */
public final class ObservedStatements implements StatementBuilder {
    private static final Pattern CHANGE = Pattern.compile("\\b(INSERT|UPDATE|DELETE)\\b", Pattern.CASE_INSENSITIVE);

    private final StatementBuilder statements;
    private final Observer observer;

    @FunctionalInterface
    public interface Observer {
        void beforeStatement(boolean mayWrite);
    }

    public ObservedStatements(StatementBuilder statements, Observer observer) {
        this.statements = statements;
        this.observer = observer;
    }

    @Override
    public PreparedStatement create(Connection connection, String sql, StatementContext context) throws SQLException {
        observer.beforeStatement(!onlyReads(sql));
        return statements.create(connection, sql, context);
    }

    @Override
    public Statement create(Connection connection, StatementContext context) throws SQLException {
        observer.beforeStatement(true);
        return statements.create(connection, context);
    }

    @Override
    public CallableStatement createCall(Connection connection, String sql, StatementContext context)
            throws SQLException {
        observer.beforeStatement(true);
        return statements.createCall(connection, sql, context);
    }

    @Override
    public void close(Connection connection, String sql, @Nullable Statement statement) throws SQLException {
        statements.close(connection, sql, statement);
    }

    /** Jdbi puts the name of a DAO's method before its SQL, as a comment. In doubt, a statement counts as a write. */
    private static boolean onlyReads(String sql) {
        String text = (sql.startsWith("/*") ? sql.substring(sql.indexOf("*/") + 2) : sql).stripLeading();
        return text.startsWith("SELECT")
                || (text.startsWith("WITH") && !CHANGE.matcher(text).find());
    }
}
