package io.kanban.internal.store;

import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** One connection's Jdbi handle, with the DAOs attached to it. They are kept, since attaching costs more than a query. */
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
