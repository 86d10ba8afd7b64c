package io.kanban.internal.maintenance.gc;

import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.maintenance.support.Dependency;
import io.kanban.internal.model.Definition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The statements that choose and remove old tasks. Both databases run them. */
@RegisterRowMapper(Dependency.Mapper.class)
@RegisterRowMapper(RemovalDao.CandidateMapper.class)
interface RemovalDao {
    /** Whether the task {@code t} ended at or before the cutoff. */
    String OLD = "(t.status IN " + Invariants.FINAL + " AND COALESCE(t.finished_at, t.updated_at) <= :cutoff)";

    String CANDIDATES = "SELECT t.id, t.workspace_host, t.batch FROM tasks t WHERE " + OLD;
    String BRANCH_USERS = "SELECT t.id, t.workspace FROM tasks t WHERE t.workspace LIKE '" + Definition.TASK_WORKTREE
            + "%' AND NOT " + OLD;
    String CHILDREN = " FROM edges e JOIN tasks t ON t.id = e.child_id WHERE e.parent_id IN (<ids>)";

    record Candidate(
            long id,
            @Nullable String workspaceHost,
            @Nullable String batch) {}

    /** Written out, because a clean-up can read millions of these and mapping by reflection is slow. */
    final class CandidateMapper implements RowMapper<Candidate> {
        @Override
        public Candidate map(ResultSet row, StatementContext context) throws SQLException {
            return new Candidate(row.getLong("id"), row.getString("workspace_host"), row.getString("batch"));
        }
    }

    record StatusCount(String lane, String status, int tasks) {}

    /** How many of a child's parents are to be removed, and how many of those it needed and did not succeed. */
    record LostParents(long childId, int parents, int broken) {}

    @SqlQuery(CANDIDATES + " AND t.id < :below ORDER BY t.id DESC LIMIT 1024")
    List<Candidate> candidatesBelow(long cutoff, long below);

    @SqlQuery(CANDIDATES + " AND t.id IN (<ids>) ORDER BY t.id DESC")
    List<Candidate> candidatesAmong(long cutoff, @BindList("ids") List<Long> ids);

    @SqlQuery(CANDIDATES + " AND t.batch = :batch")
    List<Candidate> candidatesOfBatch(long cutoff, String batch);

    /** The workspaces of the tasks that stay and start from another task's branch. */
    @SqlQuery(BRANCH_USERS)
    @KeyColumn("id")
    @ValueColumn("workspace")
    Map<Long, String> branchUsers(long cutoff);

    @SqlQuery(BRANCH_USERS + " AND t.id IN (SELECT task_id FROM events WHERE id > :event)")
    @KeyColumn("id")
    @ValueColumn("workspace")
    Map<Long, String> branchUsersChangedAfter(long cutoff, long event);

    /** The lock is the dialect's clause that locks the rows, or nothing. */
    @SqlQuery("SELECT t.id FROM tasks t WHERE " + OLD + " AND t.id IN (<ids>) ORDER BY t.id <lock>")
    List<Long> oldAmong(long cutoff, @BindList("ids") List<Long> ids, @Define String lock);

    @SqlQuery("SELECT task_id FROM runs WHERE holding = 1 AND task_id IN (<ids>)")
    List<Long> heldAmong(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT DISTINCT <column> FROM <table> WHERE <column> IN (<ids>)")
    List<Long> referencedAmong(@Define String table, @Define String column, @BindList("ids") List<Long> ids);

    /** For each of these parents, the first child that is unfinished or recent. */
    @SqlQuery("SELECT e.parent_id, MIN(t.id) AS child_id" + CHILDREN + " AND NOT " + OLD + " GROUP BY e.parent_id")
    List<Dependency> recentChildren(long cutoff, @BindList("ids") List<Long> ids);

    @SqlQuery("SELECT e.parent_id, e.child_id" + CHILDREN + " AND t.status <> 'done'")
    List<Dependency> unsuccessfulChildren(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT DISTINCT parent_id FROM edges WHERE child_id IN (<ids>)")
    List<Long> parents(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT DISTINCT batch FROM tasks WHERE batch IS NOT NULL AND id IN (<ids>)")
    List<String> batches(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT id FROM tasks WHERE batch = :batch ORDER BY id")
    List<Long> members(String batch);

    @SqlQuery("SELECT COUNT(*) FROM <table> WHERE task_id IN (<ids>)")
    long countRows(@Define String table, @BindList("ids") List<Long> ids);

    @SqlQuery("SELECT lane, status, COUNT(*) AS tasks FROM tasks WHERE archived = 0 AND id IN (<ids>)"
            + " GROUP BY lane, status")
    @RegisterConstructorMapper(StatusCount.class)
    List<StatusCount> countByStatus(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT e.child_id, COUNT(*) AS parents,"
            + " SUM(CASE WHEN e.must_succeed = 1 AND <broken> THEN 1 ELSE 0 END) AS broken"
            + " FROM edges e JOIN tasks t ON t.id = e.parent_id WHERE e.parent_id IN (<ids>) GROUP BY e.child_id")
    @RegisterConstructorMapper(LostParents.class)
    List<LostParents> lostParents(@BindList("ids") List<Long> ids, @Define String broken);

    @SqlBatch("UPDATE tasks SET parent_count = parent_count - :parents, broken_parents = broken_parents - :broken,"
            + " version = version + 1 WHERE id = :childId")
    void forgetParents(@BindMethods Collection<LostParents> losses);

    @SqlQuery("SELECT COALESCE(MAX(<key>), 0) FROM <table> WHERE <column> IN (<ids>)")
    long highestId(@Define String table, @Define String key, @Define String column, @BindList("ids") List<Long> ids);

    @SqlUpdate("UPDATE board SET <column> = :id WHERE <column> < :id")
    void raiseFloor(@Define String column, long id);

    @SqlUpdate("DELETE FROM <table> WHERE <column> IN (<ids>)")
    int delete(@Define String table, @Define String column, @BindList("ids") List<Long> ids);

    /**
     * Old events that belong to no task. The newest event stays, so that its id is not used again, and so does the last
     * record of a clean-up, which tells search indexes that tasks were removed.
     */
    @SqlQuery("SELECT id FROM events WHERE task_id IS NULL AND at <= :cutoff AND id < (SELECT MAX(id) FROM events)"
            + " AND id <> COALESCE((SELECT MAX(id) FROM events WHERE task_id IS NULL AND kind = '"
            + GarbageCollector.EVENT + "'), 0)")
    List<Long> oldBoardEvents(long cutoff);
}
