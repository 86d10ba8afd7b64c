package io.kanban.internal.store.dao;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.LaneColumns;
import org.jdbi.v3.sqlobject.customizer.BindFields;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The rows of {@code lanes}. Change them through {@link LaneWriter}, which also tells the caches. */
public interface LaneDao {

    @SqlUpdate("INSERT INTO lanes (" + LaneColumns.ALL + ") VALUES (:name, :limit, :paused, :mustReport, :maxAttempts,"
            + " :backoffMillis, :timeoutMillis, :leaseMillis, :coolingUntil, :cwd, :commandJson)")
    void insert(@BindFields LaneRow lane, @Nullable String commandJson);

    @SqlUpdate("DELETE FROM lanes WHERE name = :name")
    void delete(String name);

    @SqlUpdate("UPDATE board SET lanes_stamp = :stamp")
    void setStamp(long stamp);

    @SqlUpdate("UPDATE lanes SET workspace = :workspace, setup = :setup, copy = :copyList, commit_work = :commit,"
            + " verify = :verify, review = :review, env = :envJson WHERE name = :name")
    void setWorkDefaults(@BindFields LaneRow lane, @Nullable String copyList, @Nullable String envJson);

    @SqlUpdate("UPDATE lanes SET paused_until = :pausedUntil, rate_runs = :runs, rate_period_ms = :periodMillis,"
            + " max_backoff_ms = :maxBackoffMillis, backoff_policy = :backoffPolicy WHERE name = :name")
    void setNewerLimits(@BindFields LaneRow lane, @Nullable Integer runs, @Nullable Long periodMillis);
}
