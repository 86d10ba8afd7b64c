package io.kanban.internal.store.schedules;

import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.ColumnValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindFields;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The rows of {@code schedules}. What the ticker asks is answered from indexes, so idle schedules cost it nothing. */
@RegisterRowMapper(ScheduleDao.ScheduleMapper.class)
public interface ScheduleDao {
    String COLUMNS = "name, cron, every_ms, zone, missed, overlap, keep, paused, handled_until, due_at, behind,"
            + " previous_at, backfill_after, backfill_until, trim_at, firing_count, last_skip, cwd, created_from, task";
    String SELECT = "SELECT " + COLUMNS + " FROM schedules";
    String BACKLOG = "(behind = 1 OR backfill_until IS NOT NULL)";

    @SqlQuery(SELECT + " WHERE name = :name")
    Optional<ScheduleRow> find(String name);

    @SqlQuery(SELECT + " ORDER BY name")
    List<ScheduleRow> all();

    @SqlQuery(SELECT + " WHERE name > :after ORDER BY name LIMIT :most")
    List<ScheduleRow> page(String after, int most);

    @SqlQuery("SELECT name FROM schedules WHERE due_at <= :now ORDER BY due_at LIMIT :most")
    List<String> due(long now, int most);

    @SqlQuery("SELECT name FROM schedules WHERE handled_until > :time ORDER BY handled_until LIMIT :most")
    List<String> handledBeyond(long time, int most);

    /** Those that have more to fire as soon as their queue has room. */
    @SqlQuery("SELECT name FROM schedules WHERE " + BACKLOG + " ORDER BY name")
    List<String> withBacklog();

    @SqlQuery(SELECT + " WHERE trim_at <= :now ORDER BY trim_at LIMIT 1")
    Optional<ScheduleRow> firstToTrim(long now);

    /** Asks for the old batches to be looked at, if the schedule has a limit on them. */
    @SqlUpdate("UPDATE schedules SET trim_at = :at WHERE name = :name AND keep IS NOT NULL")
    void setTrimAt(String name, long at);

    /** It leaves a time alone that a firing has set meanwhile. */
    @SqlUpdate("UPDATE schedules SET trim_at = :at WHERE name = :name AND trim_at = :expected")
    int replaceTrimAt(String name, long expected, @Nullable Long at);

    @SqlUpdate("INSERT INTO schedules (" + COLUMNS + ") VALUES (:name, :cron, :everyMillis, :zone, :missed, :overlap,"
            + " :keep, :paused, :handledUntil, :dueAt, :behind, :previousAt, :backfillAfter, :backfillUntil, :trimAt,"
            + " :firingCount, :lastSkip, :cwd, :createdFrom, :task)")
    void insert(@BindFields ScheduleRow row);

    /** Writes all but the definition. */
    @SqlUpdate("UPDATE schedules SET paused = :paused, handled_until = :handledUntil, due_at = :dueAt,"
            + " behind = :behind, previous_at = :previousAt, backfill_after = :backfillAfter,"
            + " backfill_until = :backfillUntil, trim_at = :trimAt, firing_count = :firingCount, last_skip = :lastSkip"
            + " WHERE name = :name")
    void updateState(@BindFields ScheduleRow row);

    @SqlUpdate("DELETE FROM schedules WHERE name = :name")
    void delete(String name);

    final class ScheduleMapper implements RowMapper<ScheduleRow> {
        @Override
        public ScheduleRow map(ResultSet row, StatementContext context) throws SQLException {
            ScheduleRow schedule = new ScheduleRow(row.getString("name"));
            schedule.cron = row.getString("cron");
            schedule.everyMillis = ColumnValues.nullableLong(row, "every_ms");
            schedule.zone = row.getString("zone");
            schedule.missed = row.getString("missed");
            schedule.overlap = row.getString("overlap");
            schedule.keep = ColumnValues.nullableInt(row, "keep");
            schedule.paused = ColumnValues.flag(row, "paused");
            schedule.handledUntil = row.getLong("handled_until");
            schedule.dueAt = ColumnValues.nullableLong(row, "due_at");
            schedule.behind = ColumnValues.flag(row, "behind");
            schedule.previousAt = row.getLong("previous_at");
            schedule.backfillAfter = ColumnValues.nullableLong(row, "backfill_after");
            schedule.backfillUntil = ColumnValues.nullableLong(row, "backfill_until");
            schedule.trimAt = ColumnValues.nullableLong(row, "trim_at");
            schedule.firingCount = row.getLong("firing_count");
            schedule.lastSkip = row.getString("last_skip");
            schedule.cwd = row.getString("cwd");
            schedule.createdFrom = row.getString("created_from");
            schedule.task = row.getString("task");
            return schedule;
        }
    }
}
