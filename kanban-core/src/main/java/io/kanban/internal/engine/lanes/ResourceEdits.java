package io.kanban.internal.engine.lanes;

import io.kanban.Rate;
import io.kanban.ResourceSettings;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.ResourceRow;
import io.kanban.internal.store.dao.ResourceDao;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.ResourceTable;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks and keeps the settings of a resource that a caller changes, and applies them under the lock. */
final class ResourceEdits implements ResourceSettings {
    private final List<Consumer<ResourceRow>> edits = new ArrayList<>();

    /** Returns whether the name had settings. */
    static boolean remove(WriteContext write, String name) {
        lock(write, name);
        boolean removed = write.transaction.dao(ResourceDao.class).delete(name);
        if (removed) {
            write.event(null, null, "resource_removed", Map.of("resource", name));
        }
        return removed;
    }

    void apply(WriteContext write, String name) {
        lock(write, name);
        ResourceRow found = new ResourceTable(write.transaction).settingsFor(name);
        ResourceRow resource = found.name.equals(name) ? found : new ResourceRow(name);
        edits.forEach(edit -> edit.accept(resource));
        if (resource.hasNewerSettings()) {
            write.requireFormat(2, "a resource's rate, prefix or order");
        }
        ResourceDao resources = write.transaction.dao(ResourceDao.class);
        resources.setLimit(name, resource.limit);
        if (write.transaction.format() >= 2) {
            Rate rate = resource.rate;
            resources.setNewerSettings(
                    resource,
                    rate == null ? null : rate.runs(),
                    rate == null ? null : rate.period().toMillis());
        }
        write.event(null, null, "resource_set", Map.of("resource", name, "limit", resource.limit));
    }

    @Override
    public ResourceSettings limit(int limit) {
        Checks.atLeast("limit", limit, 0);
        return add(resource -> resource.limit = limit);
    }

    @Override
    public ResourceSettings rate(@Nullable Rate rate) {
        return add(resource -> resource.rate = rate);
    }

    @Override
    public ResourceSettings prefix(boolean prefix) {
        return add(resource -> resource.prefix = prefix);
    }

    @Override
    public ResourceSettings ordered(boolean ordered) {
        return add(resource -> resource.ordered = ordered);
    }

    /** Keeps claims out until the change is committed, and lets them judge the waiting tasks afresh. */
    private static void lock(WriteContext write, String name) {
        if (write.transaction.format() >= 2) {
            new GroupTable(write.transaction).followResource(name);
        } else {
            write.transaction.dialect().lock(Limiters.resource(name));
        }
    }

    private ResourceSettings add(Consumer<ResourceRow> edit) {
        edits.add(edit);
        return this;
    }
}
