package io.kanban.internal.store.dao;

import java.util.List;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Questions about tasks that need no {@link TaskFilter}. */
public interface TaskDao {
    @SqlQuery("SELECT EXISTS (SELECT 1 FROM tasks WHERE batch = :batch)")
    boolean batchExists(String batch);

    @SqlQuery(
            "SELECT key FROM tasks WHERE archived = 0 AND substr(key, 1, length(:prefix)) = :prefix ORDER BY id DESC LIMIT :most")
    List<String> keysStartingWith(String prefix, int most);

    /** The two databases name their search for a part of a text differently, but both have {@code replace}. */
    @SqlQuery("SELECT DISTINCT labels FROM tasks WHERE archived = 0 AND labels IS NOT NULL"
            + " AND (:part = '' OR replace(labels, :part, '') <> labels) LIMIT :most")
    List<String> labelListsContaining(String part, int most);
}
