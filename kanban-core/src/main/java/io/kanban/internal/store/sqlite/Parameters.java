package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.fast.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/**
 * Sets a statement's positional parameters in one step. Jdbi's own binding looks up a factory for each value, which
 * took a quarter of the time of a bulk write.
 */
final class Parameters implements StatementCustomizer {
    private final List<@Nullable Object[]> rows;

    /** With several rows, the statement is run for each. */
    Parameters(List<@Nullable Object[]> rows) {
        this.rows = rows;
    }

    /** Makes the handle pass SQL on as it is. If Jdbi saw the question marks, it would insist on binding them itself. */
    static void allowOn(Handle handle) {
        SqlStatements settings = handle.getConfig(SqlStatements.class);
        settings.setTemplateEngine(TemplateEngine.NOP);

        settings.setSqlParser(new SqlParser() {
            @Override
            public ParsedSql parse(String sql, StatementContext context) {
                return ParsedSql.builder().append(sql).build();
            }

            @Override
            public String nameParameter(String rawName, StatementContext context) {
                return rawName;
            }
        });
    }

    @Override
    public void beforeExecution(PreparedStatement statement, StatementContext context) throws SQLException {
        for (int row = 0; row < rows.size(); row++) {
            if (row > 0) {
                statement.executeUpdate();
            }
            @Nullable Object[] values = rows.get(row);
            for (int i = 0; i < values.length; i++) {
                Sql.set(statement, i + 1, values[i]);
            }
        }
    }
}
