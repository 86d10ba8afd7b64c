package io.kanban.internal.store;

import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** One connection's Jdbi handle and the DAOs that are attached to it. Each DAO is attached once and then reused. */
public final class Daos {
    private final Handle handle;
    private final Map<Class<?>, Object> attached = new HashMap<>();

    public Daos(Handle handle) {
        this.handle = handle;
    }

    public Handle handle() {
        return handle;
    }

    <T> T get(Class<T> type) {
        return type.cast(attached.computeIfAbsent(type, handle::attach));
    }
}
