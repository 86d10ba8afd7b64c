package io.kanban.internal.store.merge;

import io.kanban.internal.model.MergeRow;
import io.kanban.internal.store.ColumnValues;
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

/** The rows of {@code merges}, which only a board of format 2 has. */
@RegisterRowMapper(MergeDao.MergeMapper.class)
public interface MergeDao {
    String SELECT =
            "SELECT task_id, state, repository, target, approved, squash, approved_at, onto, landed FROM merges";

    /**
     * A merge that waits or runs, with what decides its turn.
     *
     * @param holder the worker's name in the run that holds the task, if one does
     */
    record Turn(
            long taskId,
            String state,
            String repository,
            String target,
            @Nullable String workspaceHost,
            String status,
            String lane,
            @Nullable String batch,
            @Nullable String resources,
            @Nullable String holder) {}

    @SqlQuery(SELECT + " WHERE task_id = :taskId")
    Optional<MergeRow> find(long taskId);

    @SqlQuery(SELECT + " WHERE state = 'queued' ORDER BY place, task_id")
    List<MergeRow> queued();

    @SqlQuery(SELECT + " WHERE state = 'queued' ORDER BY place, task_id LIMIT :most OFFSET :offset")
    List<MergeRow> queuedFrom(int offset, int most);

    @SqlQuery("SELECT count(*) FROM merges WHERE state = 'queued'")
    int countQueued();

    /** It includes a merge that was withdrawn while its processes are still there. */
    @SqlQuery("SELECT m.task_id, m.state, m.repository, m.target, t.workspace_host, t.status, t.lane, t.batch,"
            + " t.resources, r.worker AS holder FROM merges m JOIN tasks t ON t.id = m.task_id"
            + " LEFT JOIN runs r ON r.task_id = m.task_id AND r.holding = 1"
            + " WHERE m.task_id IN (SELECT task_id FROM merges WHERE state = 'queued'"
            + " UNION SELECT task_id FROM runs WHERE holding = 1 AND worker = '" + MergeRow.WORKER + "')"
            + " ORDER BY m.place, m.task_id")
    @RegisterConstructorMapper(Turn.class)
    List<Turn> turns();

    /** Puts the merge at the end of the queue. */
    @SqlUpdate("INSERT INTO merges (task_id, state, place, repository, target, approved, squash, approved_at)"
            + " SELECT :taskId, 'queued', COALESCE(MAX(place), 0) + 1, :repository, :target, :approved, :squashFlag,"
            + " :approvedAt FROM merges WHERE state = 'queued'")
    void insert(@BindMethods MergeRow merge, int squashFlag);

    @SqlUpdate("DELETE FROM merges WHERE task_id = :taskId")
    void delete(long taskId);

    /** Takes a merge out of the queue. One that has landed is merged, whatever is asked for. */
    @SqlUpdate("UPDATE merges SET state = CASE WHEN landed IS NULL THEN :state ELSE 'merged' END"
            + " WHERE task_id = :taskId AND state = 'queued'")
    void end(long taskId, String state);

    /** A queued merge stays so until its run ends, or a lost run would be followed by the task's worker. */
    @SqlUpdate("UPDATE merges SET onto = :onto, landed = :landed,"
            + " state = CASE WHEN state = 'queued' THEN state ELSE 'merged' END"
            + " WHERE task_id = :taskId AND approved = :approved AND target = :target AND landed IS NULL")
    boolean land(long taskId, String approved, String target, String onto, String landed);

    final class MergeMapper implements RowMapper<MergeRow> {
        @Override
        public MergeRow map(ResultSet row, StatementContext context) throws SQLException {
            return new MergeRow(
                    row.getLong("task_id"),
                    row.getString("state"),
                    row.getString("repository"),
                    row.getString("target"),
                    row.getString("approved"),
                    ColumnValues.flag(row, "squash"),
                    row.getLong("approved_at"),
                    row.getString("onto"),
                    row.getString("landed"));
        }
    }
}
