package io.kanban.internal.store.sqlite;

import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jdbi.v3.core.statement.StatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.CoreStatement;

/** Keeps one connection's most recently used statements prepared. A statement in use is out of the cache. */
final class StatementCache implements StatementBuilder {
    private static final int MOST = 192;

    private final Map<String, PreparedStatement> resting = new LinkedHashMap<>();

    /** Jdbi hands a statement back under the text that it was given, which may not be the text that was prepared. */
    private final IdentityHashMap<Statement, String> lent = new IdentityHashMap<>();

    PreparedStatement take(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = resting.remove(sql);
        return statement != null ? statement : connection.prepareStatement(sql);
    }

    void giveBack(String sql, PreparedStatement statement) throws SQLException {
        if (((CoreStatement) statement).pointer.isClosed()) {
            return; // The driver finalises a statement after most errors.
        }
        statement.clearParameters();
        discard(resting.put(sql, statement));
        if (resting.size() > MOST) {
            discard(resting.remove(resting.keySet().iterator().next()));
        }
    }

    @Override
    public PreparedStatement create(Connection connection, String sql, StatementContext context) throws SQLException {
        PreparedStatement statement = take(connection, sql);
        lent.put(statement, sql);
        return statement;
    }

    @Override
    public Statement create(Connection connection, StatementContext context) throws SQLException {
        return connection.createStatement();
    }

    @Override
    public CallableStatement createCall(Connection connection, String sql, StatementContext context)
            throws SQLException {
        return connection.prepareCall(sql);
    }

    @Override
    public void close(Connection connection, String sql, @Nullable Statement statement) throws SQLException {
        String prepared = lent.remove(statement);
        if (prepared != null && statement instanceof PreparedStatement reusable) {
            giveBack(prepared, reusable);
        } else {
            discard(statement);
        }
    }

    @Override
    public void close(Connection connection) {
        for (Statement statement : resting.values()) {
            discard(statement);
        }
        for (Statement statement : lent.keySet()) {
            discard(statement);
        }
        resting.clear();
        lent.clear();
    }

    private static void discard(@Nullable Statement statement) {
        try {
            if (statement != null) {
                statement.close();
            }
        } catch (SQLException repeated) {
            // Finalising a statement repeats the error of its last step, which was reported then.
        }
    }
}
