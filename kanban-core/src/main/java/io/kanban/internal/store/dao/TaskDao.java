package io.kanban.internal.store.dao;

import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Questions about tasks that need no {@link TaskFilter}. */
public interface TaskDao {
    @SqlQuery("SELECT EXISTS (SELECT 1 FROM tasks WHERE batch = :batch)")
    boolean batchExists(String batch);
}
