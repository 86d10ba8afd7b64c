package io.kanban.internal.model;

import io.kanban.internal.text.Checks;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The names that a builder collects, each once and in order, up to a limit. */
public final class NameSet {
    private final String owner;
    private final String field;
    private final int limit;
    private final int allowed;
    private final Set<String> names;

    /**
     * @param owner starts the error, as in "a task"
     * @param stored may be over the limit, since release 1 had none; then it can change, but not grow
     */
    public NameSet(String owner, String field, int limit, Collection<String> stored) {
        this.owner = owner;
        this.field = field;
        this.limit = limit;
        this.allowed = Math.max(limit, stored.size());
        this.names = new LinkedHashSet<>(stored);
    }

    public void add(String name) {
        if (names.size() >= allowed && !names.contains(name)) {
            throw Checks.invalid(String.format(Locale.ROOT, "%s may have at most %,d %ss", owner, limit, field));
        }
        names.add(Checks.name(field, name));
    }

    public void clear() {
        names.clear();
    }

    public List<String> toList() {
        return List.copyOf(names);
    }
}
