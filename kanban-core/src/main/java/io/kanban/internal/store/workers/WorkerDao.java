package io.kanban.internal.store.workers;

import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.RunColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** What each library worker last said about itself. The schema explains the columns. */
@RegisterRowMapper(WorkerDao.ListingMapper.class)
public interface WorkerDao {
    int FORMAT = 2;
    String COLUMNS =
            "id, name, host, process, concurrency, lanes, types, untyped, started_at, seen_at, check_at, missed_ms";

    record Listing(
            String id,
            String name,
            String host,
            String process,
            int concurrency,
            List<String> lanes,
            List<String> types,
            boolean untyped,
            long startedAt,
            long seenAt,
            long checkAt,
            long missedMillis) {}

    @SqlQuery("SELECT " + COLUMNS + " FROM workers ORDER BY host, name, started_at, id")
    List<Listing> all();

    @SqlQuery("SELECT id FROM workers")
    List<String> ids();

    @SqlQuery("SELECT seen_at FROM workers WHERE id = :id")
    Optional<Long> seenAt(String id);

    /** How many tasks each worker holds. */
    @SqlQuery("SELECT claimer, count(*) AS tasks FROM runs WHERE " + RunColumns.HOLDING
            + " AND claimer IS NOT NULL GROUP BY claimer")
    @KeyColumn("claimer")
    @ValueColumn("tasks")
    Map<String, Integer> heldCounts();

    /**
     * The workers whose check is due.
     *
     * @param skipLocked the dialect's clause for passing over a row that its worker or another checker is writing
     */
    @SqlQuery("SELECT " + COLUMNS + " FROM workers WHERE :now >= check_at<skipLocked>")
    List<Listing> lockDue(long now, @Define String skipLocked);

    @SqlUpdate("UPDATE workers SET check_at = :checkAt, missed_ms = :missedMillis WHERE id = :id")
    void recordCheck(String id, long checkAt, long missedMillis);

    final class ListingMapper implements RowMapper<Listing> {
        @Override
        public Listing map(ResultSet row, StatementContext context) throws SQLException {
            return new Listing(
                    row.getString("id"),
                    row.getString("name"),
                    row.getString("host"),
                    row.getString("process"),
                    row.getInt("concurrency"),
                    NameList.decode(row.getString("lanes")),
                    NameList.decode(row.getString("types")),
                    ColumnValues.flag(row, "untyped"),
                    row.getLong("started_at"),
                    row.getLong("seen_at"),
                    row.getLong("check_at"),
                    row.getLong("missed_ms"));
        }
    }
}
