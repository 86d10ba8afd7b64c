package io.kanban.internal.store.dao;

import java.util.Map;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** Resource limits. */
public interface ResourceDao {
    @SqlQuery("SELECT name, slot_limit FROM resources")
    @KeyColumn("name")
    @ValueColumn("slot_limit")
    Map<String, Integer> limits();

    @SqlUpdate("INSERT INTO resources (name, slot_limit) VALUES (:name, :limit)"
            + " ON CONFLICT (name) DO UPDATE SET slot_limit = excluded.slot_limit")
    void setLimit(String name, int limit);
}
