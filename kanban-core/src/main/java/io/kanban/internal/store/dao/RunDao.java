package io.kanban.internal.store.dao;

import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.RowValues;
import io.kanban.internal.store.RunColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** Runs, as a task's history and a dispatcher need them. */
@RegisterRowMapper(RunDao.RunMapper.class)
public interface RunDao {
    @SqlQuery(RunColumns.SELECT + "task_id = :taskId ORDER BY number")
    List<RunRow> ofTask(long taskId);

    @SqlQuery(RunColumns.SELECT + RunColumns.HOLDING + " AND dispatched = 1 AND host_id = :hostId")
    List<RunRow> dispatchedOn(String hostId);

    /**
     * Renews the leases of a host's dispatched runs, and returns their new ends.
     *
     * @param skipLocked the dialect's clause for passing over locked rows, since a long import can hold any task
     */
    @SqlQuery("UPDATE runs SET lease_expires_at = :now + lease_ms WHERE id IN (SELECT id FROM runs WHERE "
            + RunColumns.HOLDING + " AND dispatched = 1 AND host_id = :hostId<skipLocked>) RETURNING lease_expires_at")
    List<Long> renewDispatched(String hostId, long now, @Define String skipLocked);

    @SqlQuery("SELECT log_tail FROM runs WHERE id = :runId AND log_tail IS NOT NULL")
    Optional<String> logTail(long runId);

    @SqlUpdate("UPDATE runs SET log_tail = :tail WHERE id = :runId")
    void storeLogTail(long runId, String tail);

    record JobLogText(long taskId, String token, String log) {}

    /** Stores library jobs' logs. The caller holds the lock of each run, or of its task. */
    @SqlBatch("UPDATE runs SET log_tail = :log WHERE task_id = :taskId AND token = :token")
    void storeJobLogs(@BindMethods List<JobLogText> logs);

    final class RunMapper implements RowMapper<RunRow> {
        @Override
        public RunRow map(ResultSet row, StatementContext context) throws SQLException {
            return RunColumns.read(RowValues.of(row));
        }
    }
}
