package io.kanban.internal.store.dao;

import io.kanban.internal.model.Edge;
import java.util.Optional;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** Single dependencies, for editing the graph. The caller holds the locks of both tasks. */
@RegisterConstructorMapper(Edge.class)
public interface EdgeDao {
    @SqlQuery("SELECT parent_id AS parent, child_id AS child, must_succeed FROM edges"
            + " WHERE parent_id = :parent AND child_id = :child")
    Optional<Edge> between(long parent, long child);

    @SqlUpdate("DELETE FROM edges WHERE parent_id = :parent AND child_id = :child")
    void delete(@BindMethods Edge edge);
}
