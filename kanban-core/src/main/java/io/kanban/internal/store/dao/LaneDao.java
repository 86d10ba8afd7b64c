package io.kanban.internal.store.dao;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.LaneColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindFields;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The rows of {@code lanes}. Change them through {@link LaneWriter}, which also tells the caches. */
@RegisterRowMapper(LaneDao.LaneMapper.class)
public interface LaneDao {
    @SqlQuery("SELECT " + LaneColumns.ALL + " FROM lanes WHERE name = :name")
    Optional<LaneRow> find(String name);

    @SqlUpdate("INSERT INTO lanes (" + LaneColumns.ALL + ") VALUES (:name, :limit, :paused, :mustReport, :maxAttempts,"
            + " :backoffMillis, :timeoutMillis, :leaseMillis, :coolingUntil, :cwd, :commandJson)")
    void insert(@BindFields LaneRow lane, @Nullable String commandJson);

    @SqlUpdate("DELETE FROM lanes WHERE name = :name")
    void delete(String name);

    @SqlUpdate("UPDATE board SET lanes_stamp = :stamp")
    void setStamp(long stamp);

    final class LaneMapper implements RowMapper<LaneRow> {
        @Override
        public LaneRow map(ResultSet row, StatementContext context) throws SQLException {
            return LaneColumns.read(row);
        }
    }
}
