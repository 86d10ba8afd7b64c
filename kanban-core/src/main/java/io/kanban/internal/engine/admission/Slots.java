package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.fast.LaneTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the free slots of lanes and resources, each once in a transaction. A write locks a lane or a resource before
 * it counts, so that two claimers cannot take the same slot.
 */
final class Slots {
    private final ReadContext context;
    private final Map<String, Integer> freeInLane = new HashMap<>();
    private final Map<String, Integer> freeOfResource = new HashMap<>();

    Slots(ReadContext context) {
        this.context = context;
    }

    int freeIn(LaneRow lane) {
        Integer limit = lane.limit;
        if (limit == null) {
            return Integer.MAX_VALUE;
        }
        return freeInLane.computeIfAbsent(lane.name, name -> {
            lock("lane " + name);
            return limit - context.runs.holdingInLane(name);
        });
    }

    /** The first of the task's resources that has no free slot. */
    @Nullable
    String fullResource(TaskRow task) {
        for (String resource : task.definition.resources) {
            if (freeOfResource.computeIfAbsent(resource, this::countResource) <= 0) {
                return resource;
            }
        }
        return null;
    }

    int limitOf(String resource) {
        return new LaneTable(context.transaction)
                .resourceLimit(resource)
                .orElse(EffectiveSettings.DEFAULT_RESOURCE_LIMIT);
    }

    /** Call it only for a task whose slots were found free. */
    void take(TaskRow task) {
        freeInLane.computeIfPresent(task.lane(), (lane, free) -> free - 1);
        for (String resource : task.definition.resources) {
            freeOfResource.merge(resource, -1, Integer::sum);
        }
    }

    private int countResource(String resource) {
        lock("resource " + resource);
        return limitOf(resource) - context.runs.holdingResource(resource);
    }

    private void lock(String name) {
        if (context instanceof WriteContext) {
            context.transaction.dialect().lock(name);
        }
    }
}
