package io.kanban.internal.store.dao;

import java.util.List;
import java.util.Map;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Questions about tasks that need no {@link TaskFilter}. */
public interface TaskDao {
    @SqlQuery("SELECT EXISTS (SELECT 1 FROM tasks WHERE batch = :batch)")
    boolean batchExists(String batch);

    /** About how many bytes each of these tasks takes when it is loaded. */
    @SqlQuery("SELECT id, " + TaskFilter.TEXT_BYTES + " AS bytes FROM tasks WHERE id IN (<ids>)")
    @KeyColumn("id")
    @ValueColumn("bytes")
    Map<Long, Long> bytesOf(@BindList("ids") List<Long> ids);
}
