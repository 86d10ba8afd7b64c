package io.kanban.internal.store.fast;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A WHERE clause that is built term by term, with the values of its positional parameters. */
final class Condition {
    private final StringBuilder text;
    private final List<Object> values = new ArrayList<>();

    Condition(String first, Object... firstValues) {
        text = new StringBuilder(first);
        Collections.addAll(values, firstValues);
    }

    Condition and(String term, Object... termValues) {
        text.append(" AND ").append(term);
        Collections.addAll(values, termValues);
        return this;
    }

    Condition andIn(String expression, Collection<?> allowed) {
        return and(expression + " IN (?" + ",?".repeat(allowed.size() - 1) + ")", allowed.toArray());
    }

    String text() {
        return text.toString();
    }

    Object[] values() {
        return values.toArray();
    }
}
