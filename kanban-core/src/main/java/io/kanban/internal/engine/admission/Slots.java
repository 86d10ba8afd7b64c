package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.ResourceRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.ResourceTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the settings, the holders and the queue of each lane and resource once in a transaction, and counts what the
 * transaction takes. A write locks before it reads, so that two claimers cannot take the same slot.
 */
final class Slots {
    private final ReadContext context;
    private final Map<String, Integer> heldInLane = new HashMap<>();
    private final Map<String, Integer> takenInLane = new HashMap<>();
    private final Map<String, Use> resources = new HashMap<>();
    private boolean groupsLocked;

    private static final class Use {
        final ResourceRow settings;
        int holders;
        long lastTaken;

        /** Null until it has been read. */
        @Nullable
        Long firstQueued;

        Use(ResourceRow settings, int holders) {
            this.settings = settings;
            this.holders = holders;
        }
    }

    Slots(ReadContext context) {
        this.context = context;
    }

    int freeIn(LaneRow lane) {
        Integer limit = lane.limit;
        if (limit == null) {
            return Integer.MAX_VALUE;
        }
        int held = heldInLane.computeIfAbsent(lane.name, name -> {
            lockLane(name);
            return context.runs.holdingInLane(name);
        });
        return limit - held - takenInLane.getOrDefault(lane.name, 0);
    }

    ResourceRow settingsFor(String resource) {
        return use(resource).settings;
    }

    int freeOf(String resource) {
        Use use = use(resource);
        return use.settings.limit - use.holders;
    }

    /**
     * The task whose turn it is, or 0 if the resource is not ordered or has no queue. It is read after the holders,
     * because a run that fails meanwhile frees its slot and returns to the queue in one commit.
     */
    long turnOf(String resource) {
        Use use = use(resource);
        if (use.firstQueued == null) {
            use.firstQueued = use.settings.ordered
                    ? new ResourceTable(context.transaction).firstQueued(resource, use.lastTaken)
                    : 0;
        }
        return use.firstQueued;
    }

    /** Call it only for a task whose slots were found free. */
    void take(TaskRow task) {
        takenInLane.merge(task.lane(), 1, Integer::sum);
        for (String resource : task.definition.resources) {
            Use use = use(resource);
            use.holders++;
            use.lastTaken = task.id;
            use.firstQueued = null;
        }
    }

    /** The ordered resources whose next task need not wait for a run that this transaction starts. */
    List<String> turnsPassedOn() {
        List<String> limiters = new ArrayList<>(0);
        resources.forEach((name, use) -> {
            if (use.settings.ordered && use.lastTaken != 0 && freeOf(name) > 0) {
                limiters.add(Limiters.resource(name));
            }
        });
        return limiters;
    }

    void lockLane(String name) {
        lock(Limiters.lane(name));
    }

    /** A group may be closed only by what was read under this lock, or the end of a run could go unnoticed. */
    void lockGroups() {
        if (!groupsLocked
                && context instanceof WriteContext
                && context.transaction.dialect().writersOverlap()) {
            new GroupTable(context.transaction).lock();
            groupsLocked = true;
            heldInLane.clear();
        }
    }

    private Use use(String resource) {
        return resources.computeIfAbsent(resource, name -> {
            if (context.transaction.format() >= 2) {
                lockGroups();
            } else {
                lock(Limiters.resource(name)); // Release 1 takes this lock.
            }
            ResourceTable table = new ResourceTable(context.transaction);
            return new Use(table.settingsFor(name), table.holders(name));
        });
    }

    private void lock(String name) {
        if (context instanceof WriteContext) {
            context.transaction.dialect().lock(name);
        }
    }
}
