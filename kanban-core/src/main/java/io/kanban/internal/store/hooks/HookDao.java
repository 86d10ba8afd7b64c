package io.kanban.internal.store.hooks;

import io.kanban.internal.store.ColumnValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The rows of {@code hooks}. A write takes the lock {@link #LOCK} before it reads or changes any of them. */
@RegisterRowMapper(HookDao.HookMapper.class)
public interface HookDao {
    String LOCK = "hooks";

    String COLUMNS = "name, kinds, lane, label, gather_ms, url, secret_file, to_lane, directory, paused, pause_reason,"
            + " seen_event_id, gather_until";

    @SqlQuery("SELECT " + COLUMNS + " FROM hooks ORDER BY name")
    List<HookRow> all();

    @SqlQuery("SELECT " + COLUMNS + " FROM hooks WHERE name = :name")
    Optional<HookRow> find(String name);

    @SqlUpdate("INSERT INTO hooks (" + COLUMNS + ") VALUES (:name, :kinds, :lane, :label, :gatherMs, :url,"
            + " :secretFile, :toLane, :directory, :paused, :pauseReason, :seenEventId, :gatherUntil)")
    void insert(@BindMethods HookRow hook);

    @SqlUpdate("DELETE FROM hooks WHERE name = :name")
    void delete(String name);

    @SqlUpdate("UPDATE hooks SET paused = 1, pause_reason = :reason WHERE name = :name")
    void pause(String name, @Nullable String reason);

    @SqlUpdate("UPDATE hooks SET paused = 0, pause_reason = NULL WHERE name = :name")
    void resume(String name);

    @SqlUpdate("UPDATE hooks SET seen_event_id = :seenEventId, gather_until = :gatherUntil WHERE name = :name")
    void setPosition(String name, long seenEventId, @Nullable Long gatherUntil);

    @SqlUpdate("UPDATE hooks SET gather_until = :now WHERE gather_until > :now AND paused = 0")
    void endGathering(long now);

    @SqlUpdate("UPDATE hooks SET directory = :directory, secret_file = :secretFile WHERE name = :name")
    void setPaths(String name, String directory, @Nullable String secretFile);

    final class HookMapper implements RowMapper<HookRow> {
        @Override
        public HookRow map(ResultSet row, StatementContext context) throws SQLException {
            return new HookRow(
                    row.getString("name"),
                    row.getString("kinds"),
                    row.getString("lane"),
                    row.getString("label"),
                    ColumnValues.nullableLong(row, "gather_ms"),
                    row.getString("url"),
                    row.getString("secret_file"),
                    row.getString("to_lane"),
                    row.getString("directory"),
                    ColumnValues.flag(row, "paused"),
                    row.getString("pause_reason"),
                    row.getLong("seen_event_id"),
                    ColumnValues.nullableLong(row, "gather_until"));
        }
    }
}
