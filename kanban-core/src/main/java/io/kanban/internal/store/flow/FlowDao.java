package io.kanban.internal.store.flow;

import io.kanban.internal.store.RunColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** A task's row in {@code flows}, and its progress. Whoever changes them holds the task's lock. */
@RegisterRowMapper(FlowDao.CountsMapper.class)
@RegisterConstructorMapper(FlowDao.StoredProgress.class)
public interface FlowDao {
    String COUNTS = "open_subtasks, broken_subtasks, open_unawaited, broken_unawaited";

    /** A task's counts of subtasks, or a change to them. The schema explains each. */
    record Counts(long open, long broken, long openUnawaited, long brokenUnawaited) {
        public static final Counts NONE = new Counts(0, 0, 0, 0);

        public Counts plus(int moreOpen, int moreBroken, boolean awaited) {
            return new Counts(
                    open + moreOpen,
                    broken + moreBroken,
                    openUnawaited + (awaited ? 0 : moreOpen),
                    brokenUnawaited + (awaited ? 0 : moreBroken));
        }

        public Counts negated() {
            return new Counts(-open, -broken, -openUnawaited, -brokenUnawaited);
        }
    }

    record StoredProgress(
            long taskId,
            long done,
            @Nullable Long total,
            @Nullable String note,
            long reportedAt) {}

    @SqlUpdate("INSERT INTO flows (task_id, round, " + COUNTS
            + ", changed_at) VALUES (:task, 1, 0, 0, 0, 0, 0) ON CONFLICT DO NOTHING")
    void create(long task);

    @SqlQuery("SELECT round FROM flows WHERE task_id = :task")
    int round(long task);

    @SqlQuery("SELECT " + COUNTS + " FROM flows WHERE task_id = :task")
    Optional<Counts> counts(long task);

    @SqlQuery("SELECT changed_at FROM flows WHERE task_id = :task")
    long changedAt(long task);

    /** Returns the new counts. */
    @SqlQuery("UPDATE flows SET open_subtasks = open_subtasks + :open, broken_subtasks = broken_subtasks + :broken,"
            + " open_unawaited = open_unawaited + :openUnawaited, broken_unawaited = broken_unawaited + :brokenUnawaited,"
            + " changed_at = :now WHERE task_id = :task RETURNING " + COUNTS)
    Counts add(long task, @BindMethods Counts change, long now);

    @SqlUpdate("UPDATE flows SET open_unawaited = 0, broken_unawaited = 0 WHERE task_id = :task")
    void countAllAsAwaited(long task);

    @SqlUpdate("UPDATE flows SET round = round + 1, open_subtasks = :open, broken_subtasks = :broken,"
            + " open_unawaited = :openUnawaited, broken_unawaited = :brokenUnawaited WHERE task_id = :task")
    void beginRound(long task, @BindMethods Counts counts);

    @SqlUpdate(
            "INSERT INTO flow_progress (task_id, done, total, reported_at, note) VALUES (:taskId, :done, :total, :reportedAt, :note)"
                    + " ON CONFLICT (task_id) DO UPDATE SET done = excluded.done, total = excluded.total,"
                    + " reported_at = excluded.reported_at, note = excluded.note")
    void saveProgress(@BindMethods StoredProgress progress);

    @SqlQuery("SELECT task_id, done, total, note, reported_at FROM flow_progress WHERE task_id = :task")
    Optional<StoredProgress> progress(long task);

    @SqlQuery("SELECT task_id, done, total, note, reported_at FROM flow_progress WHERE task_id IN"
            + " (SELECT task_id FROM runs WHERE " + RunColumns.HOLDING + " AND outcome IS NULL) ORDER BY task_id")
    List<StoredProgress> progressOfRunning();

    /**
     * The unfinished tasks whose next run relies on a stored subtask, step, wait or signal. CROSS JOIN keeps SQLite from
     * starting with every task.
     */
    @SqlQuery("SELECT count(*) FROM flows f CROSS JOIN tasks t WHERE t.id = f.task_id AND " + FlowSql.UNFINISHED
            + " AND (EXISTS (SELECT 1 FROM subtasks WHERE spawner_id = t.id)"
            + " OR EXISTS (SELECT 1 FROM flow_steps WHERE task_id = t.id)"
            + " OR EXISTS (SELECT 1 FROM flow_waits WHERE task_id = t.id)"
            + " OR EXISTS (SELECT 1 FROM flow_signals WHERE task_id = t.id))")
    long countUnderWay();

    @SqlUpdate("DELETE FROM flow_progress WHERE task_id = :task")
    void deleteProgress(long task);

    /** Written out, because the end of every subtask reads one. */
    final class CountsMapper implements RowMapper<Counts> {
        @Override
        public Counts map(ResultSet row, StatementContext context) throws SQLException {
            return new Counts(
                    row.getLong("open_subtasks"),
                    row.getLong("broken_subtasks"),
                    row.getLong("open_unawaited"),
                    row.getLong("broken_unawaited"));
        }
    }
}
