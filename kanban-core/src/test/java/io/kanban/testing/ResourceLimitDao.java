package io.kanban.testing;

import io.kanban.internal.store.dao.ResourceDao;
import java.util.Map;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** A DAO with a simple write and a simple read, for the tests of transactions. */
public interface ResourceLimitDao extends ResourceDao {
    @SqlQuery("SELECT name, slot_limit FROM resources")
    @KeyColumn("name")
    @ValueColumn("slot_limit")
    Map<String, Integer> limits();
}
