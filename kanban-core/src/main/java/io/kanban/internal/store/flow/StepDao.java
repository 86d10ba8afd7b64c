package io.kanban.internal.store.flow;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The steps of tasks. Whoever changes one holds its task's lock. */
@RegisterConstructorMapper(StepDao.StoredStep.class)
@RegisterConstructorMapper(StepDao.Round.class)
public interface StepDao {
    String SELECT = "SELECT name, key, run, started_at, finished_at, size FROM flow_steps WHERE task_id = :task";

    record StoredStep(
            String name,
            String key,
            int run,
            long startedAt,
            @Nullable Long finishedAt,
            long size) {}

    record Round(String boardId, int number) {}

    @SqlQuery(SELECT + " AND name = :name")
    Optional<StoredStep> find(long task, String name);

    @SqlQuery(SELECT + " ORDER BY started_at, name")
    List<StoredStep> ofTask(long task);

    @SqlQuery("SELECT name FROM flow_steps WHERE task_id = :task")
    Set<String> names(long task);

    @SqlQuery("SELECT output FROM flow_steps WHERE task_id = :task AND name = :name")
    @org.jdbi.v3.sqlobject.SingleValue
    byte[] output(long task, String name);

    @SqlQuery(
            "SELECT name FROM flow_steps WHERE task_id = :task AND run = :run AND finished_at IS NULL ORDER BY started_at DESC, name LIMIT 1")
    Optional<String> lastUnfinished(long task, int run);

    /** A task that has no row in {@code flows} yet is in its first round. */
    @SqlQuery("SELECT board_id, coalesce((SELECT round FROM flows WHERE task_id = :task), 1) AS number FROM board")
    Round round(long task);

    /** Returns 0 if the step is done. */
    @SqlUpdate(
            "INSERT INTO flow_steps (task_id, name, key, run, started_at, size)"
                    + " VALUES (:task, :name, :key, :run, :startedAt, 0) ON CONFLICT (task_id, name)"
                    + " DO UPDATE SET run = excluded.run, started_at = excluded.started_at WHERE flow_steps.finished_at IS NULL")
    int begin(long task, String name, String key, int run, long startedAt);

    @SqlUpdate(
            "UPDATE flow_steps SET run = :run, started_at = CASE WHEN finished_at IS NULL THEN :now ELSE started_at END"
                    + " WHERE task_id = :task AND name = :name")
    void reach(long task, String name, int run, long now);

    @SqlUpdate(
            "UPDATE flow_steps SET finished_at = :now, size = :size, output = :output WHERE task_id = :task AND name = :name")
    void finish(long task, String name, long size, byte[] output, long now);

    @SqlUpdate("DELETE FROM flow_steps WHERE task_id = :task")
    void deleteAll(long task);
}
