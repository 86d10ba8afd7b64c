package io.kanban.internal.store.dao;

import io.kanban.internal.store.NameList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** What each host's dispatcher last said about itself. */
@RegisterRowMapper(DispatcherDao.AnnouncementMapper.class)
public interface DispatcherDao {
    String COLUMNS = "host_id, host, process, workers, lanes, batch, started_at, last_pass_at, problem";

    /**
     * Follows the stored process of a dispatcher that is later than release 1, so that an upgrade can tell them apart.
     * Format 1 has no column for that, but every release ignores white space around a process.
     */
    String LATER_RELEASE = " ";

    record Announcement(
            String hostId,
            String host,
            String process,
            int workers,
            List<String> lanes,
            @Nullable String batch,
            long startedAt,
            long lastPassAt,
            @Nullable String problem) {
        public @Nullable String laneList() {
            return NameList.encode(lanes);
        }
    }

    @SqlQuery("SELECT " + COLUMNS + " FROM dispatchers ORDER BY host, host_id")
    List<Announcement> all();

    @SqlUpdate("INSERT INTO dispatchers (" + COLUMNS + ")"
            + " VALUES (:hostId, :host, :process || '" + LATER_RELEASE + "', :workers, :laneList, :batch, :startedAt,"
            + " :lastPassAt, :problem)"
            + " ON CONFLICT (host_id) DO UPDATE SET host = excluded.host, process = excluded.process,"
            + " workers = excluded.workers, lanes = excluded.lanes, batch = excluded.batch,"
            + " started_at = excluded.started_at, last_pass_at = excluded.last_pass_at, problem = excluded.problem")
    void save(@BindMethods Announcement announcement);

    /** It names the process, so that it leaves the row of a successor on the same host alone. */
    @SqlUpdate("DELETE FROM dispatchers WHERE host_id = :hostId AND trim(process) = :process")
    void delete(String hostId, String process);

    /** Forgets the dispatchers of hosts that are gone. One that returns announces itself again. */
    @SqlUpdate("DELETE FROM dispatchers WHERE last_pass_at <= :time")
    int deleteSilentSince(long time);

    final class AnnouncementMapper implements RowMapper<Announcement> {
        @Override
        public Announcement map(ResultSet row, StatementContext context) throws SQLException {
            return new Announcement(
                    row.getString("host_id"),
                    row.getString("host"),
                    row.getString("process"),
                    row.getInt("workers"),
                    NameList.decode(row.getString("lanes")),
                    row.getString("batch"),
                    row.getLong("started_at"),
                    row.getLong("last_pass_at"),
                    row.getString("problem"));
        }
    }
}
