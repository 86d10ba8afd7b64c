package io.kanban.internal.store.dao;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** A WHERE clause that is built term by term, with the values of its named parameters. */
final class WhereClause {
    private final StringBuilder text;
    private final Map<String, Object> values = new HashMap<>();
    private final Map<String, List<?>> lists = new HashMap<>();

    WhereClause(String first) {
        text = new StringBuilder(first);
    }

    WhereClause and(String term) {
        text.append(" AND ").append(term);
        return this;
    }

    WhereClause bind(String name, Object value) {
        values.put(name, value);
        return this;
    }

    /** An empty list is no filter. */
    WhereClause andIn(String column, Collection<?> allowed) {
        if (allowed.isEmpty()) {
            return this;
        }
        lists.put(column, List.copyOf(allowed));
        return and(column + " IN (<" + column + ">)");
    }

    /** The query {@code head WHERE clause tail}, with this clause's values bound. */
    Query query(Handle handle, String head, String tail) {
        Query query = handle.createQuery(head + " WHERE " + text + " " + tail).bindMap(values);
        lists.forEach(query::bindList);
        return query;
    }
}
