package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.Rank;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.HeldTasks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves the ready tasks that a claim cannot start out of their queue and into {@link TaskGroup}s, so that later claims do
 * not read them. At the end of the claim it closes each group that must wait, and notes the best task of the others.
 */
final class TaskHolder {
    /**
     * Where writers overlap, a run may end in a transaction that has not heard of its lane's new limit, and so reopens
     * nothing. A group that waits for a slot of its lane is therefore checked this often.
     */
    private static final long LANE_RECHECK_MILLIS = 60_000;

    private final ReadContext context;
    private final Admission admission;
    private final HeldTasks tasks;
    private final GroupTable groups;
    private final Set<Long> held = new HashSet<>();
    private final Set<Long> picked;

    /** Each group that needs writing, and how many tasks were picked from it. */
    private final Map<TaskGroup, Integer> visited = new HashMap<>();

    private @Nullable Boolean lanesAreCurrent;

    /** @param picked the ids of the tasks that the claim has taken so far, which are still stored as ready */
    TaskHolder(ReadContext context, Admission admission, Set<Long> picked) {
        this.context = context;
        this.admission = admission;
        this.picked = picked;
        tasks = new HeldTasks(context.transaction);
        groups = new GroupTable(context.transaction);
    }

    /** How many tasks it has held. */
    int heldCount() {
        return held.size();
    }

    boolean holds(TaskRow task) {
        return held.contains(task.id);
    }

    /** Notes a group that the claim has looked at, with the number of tasks that it has just picked from it. */
    void visit(TaskGroup group, int picks) {
        visited.merge(group, picks, Integer::sum);
    }

    /** Holds the best tasks of this task's queue, which its lane keeps from the claimer. */
    void holdQueueOf(TaskRow task) {
        if (mayWrite()) {
            TaskGroup group = TaskGroup.of(task.lane(), Takers.of(task.definition), List.of());
            hold(tasks.lockInLane(group), group);
        }
    }

    /**
     * Holds a task that waits for the resource. From a queue, the next tasks that name the resource go with it. From a
     * group, it keeps that group's resources too, so that it cannot go back and forth between two of them.
     */
    void hold(TaskRow task, String resource, @Nullable TaskGroup from) {
        if (!mayWrite()) {
            return;
        }
        List<String> resources = new ArrayList<>(from == null ? List.of() : from.resources());
        resources.add(resource);
        TaskGroup group = TaskGroup.of(task.lane(), Takers.of(task.definition), resources);
        hold(from == null ? tasks.lockBehind(group, resource, task.id) : tasks.lockIfUnchanged(task), group);
    }

    void finish() {
        if (visited.isEmpty() || !mayWrite()) {
            return;
        }
        visited.forEach((group, picks) -> {
            Optional<Rank> best = tasks.best(group, picks + 1).stream()
                    .filter(rank -> !picked.contains(rank.id()))
                    .findFirst();
            if (best.isPresent()) {
                boolean dispatched = Takers.isDispatched(group.taker(), context.lane(group.lane()));
                groups.save(group, dispatched, best.get(), closure(group));
            } else {
                groups.delete(group);
            }
        });
    }

    private GroupTable.@Nullable Closure closure(TaskGroup group) {
        Obstacle obstacle = admission.checkGroup(group);
        if (obstacle == null) {
            return null;
        }
        String resource = obstacle.resource();
        boolean lasting = obstacle.lasting();
        boolean recheck =
                resource == null && !lasting && context.transaction.dialect().writersOverlap();
        return new GroupTable.Closure(
                resource == null ? Limiters.lane(group.lane()) : Limiters.resource(resource),
                Objects.requireNonNullElse(
                        obstacle.until(), recheck ? context.now + LANE_RECHECK_MILLIS : GroupTable.NEVER),
                lasting);
    }

    private void hold(List<Long> locked, TaskGroup group) {
        List<Long> ids = locked.stream().filter(id -> !picked.contains(id)).toList();
        if (!ids.isEmpty()) {
            tasks.hold(ids, group);
            held.addAll(ids);
            visit(group, 0);
        }
    }

    /** A change of a lane that this transaction has missed has already reopened its groups, and will not do so again. */
    private boolean mayWrite() {
        if (lanesAreCurrent == null) {
            admission.slots.lockGroups();
            lanesAreCurrent = groups.lanesAreCurrent();
        }
        return lanesAreCurrent;
    }
}
