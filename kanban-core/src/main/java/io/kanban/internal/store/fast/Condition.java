package io.kanban.internal.store.fast;

import io.kanban.internal.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A WHERE clause in the making, with its values. */
public final class Condition {
    private final StringBuilder text;
    private final List<Object> values = new ArrayList<>();

    public Condition(String first, Object... firstValues) {
        text = new StringBuilder(first);
        Collections.addAll(values, firstValues);
    }

    public Condition and(String term, Object... termValues) {
        text.append(" AND ").append(term);
        Collections.addAll(values, termValues);
        return this;
    }

    /** An empty list is no filter. */
    public Condition andIn(String expression, Collection<?> allowed) {
        return allowed.isEmpty()
                ? this
                : and(expression + " IN (" + Sql.marks(allowed.size()) + ")", allowed.toArray());
    }

    public String text() {
        return text.toString();
    }

    /** For a statement that has one parameter before the condition. */
    public Object[] valuesAfter(Object leading) {
        return Stream.concat(Stream.of(leading), values.stream()).toArray();
    }

    public Object[] values() {
        return values.toArray();
    }
}
