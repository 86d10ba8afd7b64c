package io.kanban.internal.store.fast;

import io.kanban.internal.model.Edge;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Dependencies. Whoever changes an edge holds the locks of both of its tasks. */
public final class EdgeTable {
    private static final String SELECT = "SELECT parent_id, child_id, must_succeed FROM edges WHERE ";

    private final Sql sql;

    public EdgeTable(Transaction transaction) {
        sql = Sql.of(transaction);
    }

    public List<Edge> fromParents(Collection<Long> parents) {
        return sql.listIn(SELECT + "parent_id IN (?*)", EdgeTable::read, parents);
    }

    /** Each child's edges come in the order of its parents' ids. */
    public List<Edge> toChildren(Collection<Long> children) {
        return sql.listIn(SELECT + "child_id IN (?*) ORDER BY child_id, parent_id", EdgeTable::read, children);
    }

    public void insert(List<Edge> edges) {
        sql.insert(
                "INSERT INTO edges (parent_id, child_id, must_succeed)",
                Sql.rows(edges, edge -> Sql.row(edge.parent(), edge.child(), edge.mustSucceed())),
                "");
    }

    private static Edge read(ResultSet row) throws SQLException {
        return new Edge(row.getLong(1), row.getLong(2), row.getInt(3) != 0);
    }
}
