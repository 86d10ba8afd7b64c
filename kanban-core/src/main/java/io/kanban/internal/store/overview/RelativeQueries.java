package io.kanban.internal.store.overview;

import io.kanban.internal.model.Edge;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.flow.FlowSql;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Reads some of a task's parents or children, of which it may have as many as a matrix has cells. */
public final class RelativeQueries {
    private final Handle handle;
    private final boolean hasFlows;

    public RelativeQueries(Transaction transaction) {
        handle = transaction.handle();
        hasFlows = transaction.format() >= 2;
    }

    public List<Edge> firstParents(long child, int most) {
        return handle.createQuery("SELECT parent_id, must_succeed FROM edges WHERE child_id = :child"
                        + " ORDER BY parent_id LIMIT " + most)
                .bind("child", child)
                .map((row, context) -> new Edge(row.getLong(1), child, row.getInt(2) != 0))
                .list();
    }

    public List<Long> firstChildren(long parent, int most) {
        return handle.createQuery(
                        "SELECT child_id FROM edges WHERE parent_id = :parent ORDER BY child_id LIMIT " + most)
                .bind("parent", parent)
                .mapTo(long.class)
                .list();
    }

    /**
     * Parents that the task waits for, or that it needs and that did not succeed. It looks from the newest back, because
     * tasks mostly end in the order of their ids.
     */
    public List<Long> lastParentsInTheWay(long child, boolean broken, int most) {
        return handle.createQuery("SELECT t.id FROM edges e JOIN tasks t ON t.id = e.parent_id"
                        + " WHERE e.child_id = :child AND "
                        + (broken ? "e.must_succeed = 1 AND " + FlowSql.broken(hasFlows) : FlowSql.open(hasFlows))
                        + " ORDER BY e.parent_id DESC LIMIT " + most)
                .bind("child", child)
                .mapTo(long.class)
                .list();
    }

    public long countParents(long child) {
        return count("SELECT coalesce(max(parent_count), 0) FROM tasks WHERE id = :id", child);
    }

    public long countChildren(long parent) {
        return count("SELECT count(*) FROM edges WHERE parent_id = :id", parent);
    }

    private long count(String statement, long id) {
        return handle.createQuery(statement).bind("id", id).mapTo(long.class).one();
    }
}
