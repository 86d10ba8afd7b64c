package io.kanban.internal.maintenance.support;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;

/** A child task and one of its parents. */
public record Dependency(long parentId, long childId) {
    /** Written out, because a board can have millions of these and mapping by reflection is slow. */
    public static final class Mapper implements RowMapper<Dependency> {
        @Override
        public Dependency map(ResultSet row, StatementContext context) throws SQLException {
            return new Dependency(row.getLong("parent_id"), row.getLong("child_id"));
        }
    }
}
