package io.kanban.internal.maintenance.support;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The statements about a whole board that several kinds of maintenance need. Both databases run them. */
public interface BoardDao {
    /** Empty if the board has lost the row that identifies it. */
    @SqlQuery("SELECT board_id FROM board")
    Optional<String> boardId();

    @SqlQuery("SELECT COUNT(*) FROM <table>")
    long rowCount(@Define String table);

    @SqlQuery("SELECT COALESCE(MAX(id), 0) FROM tasks")
    long lastTaskId();

    @SqlQuery("SELECT COALESCE(MAX(id), 0) FROM events")
    long lastEventId();

    /** No removed task had a higher id. */
    @SqlQuery("SELECT task_id_floor FROM board")
    long taskIdFloor();

    @SqlQuery("SELECT id FROM tasks WHERE id > :after ORDER BY id LIMIT :limit")
    List<Long> taskIdsAfter(long after, int limit);

    @SqlQuery("SELECT id FROM tasks WHERE id IN (<ids>)")
    List<Long> existingTasks(@BindList("ids") List<Long> ids);

    /** Fills the table {@code counters}, which must be empty, from the tasks. */
    @SqlUpdate("INSERT INTO counters (lane, status, shard, tasks)"
            + " SELECT lane, status, 0, COUNT(*) FROM tasks WHERE archived = 0 GROUP BY lane, status")
    void fillCounters();
}
