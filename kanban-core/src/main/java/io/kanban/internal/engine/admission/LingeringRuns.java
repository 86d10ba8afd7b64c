package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.HoldCache.Finding;
import io.kanban.internal.engine.context.HoldCache.Hold;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run lingers when it has an outcome but its processes or its handler are still at work. This class says which tasks
 * must wait for such a run: its own task, and those that became ready because somebody cancelled or forced that task.
 * It walks up from the task in question, so a cancelled task with many descendants does not slow other claims.
 */
final class LingeringRuns {
    private final ReadContext context;
    private final Set<Long> held = new HashSet<>();
    private final Map<Long, RunRow> overruled = new HashMap<>();
    private final boolean forDispatcher;

    /** For each spawner, at any height, of a task in {@link #overruled}: that task. */
    private final Map<Long, Long> overruledSubtasks = new HashMap<>();

    /** @param forDispatcher whether a dispatched run holds back descendants; a library worker's run always does */
    LingeringRuns(ReadContext context, boolean forDispatcher) {
        this.context = context;
        this.forDispatcher = forDispatcher;
        for (RunRow run : context.runs.lingering()) {
            held.add(run.taskId);
            if (run.overruled && (forDispatcher || run.handlerLingers())) {
                overruled.put(run.taskId, run);
            }
        }
        findSpawners();
    }

    @Nullable
    Hold holdOn(TaskRow task) {
        if (held.contains(task.id)) {
            return new Hold(task.id, task.id);
        }
        Long subtask = overruledSubtasks.get(task.id);
        if (subtask != null) {
            return new Hold(subtask, subtask);
        }
        if (overruled.isEmpty() || task.parentCount == 0) {
            return null;
        }
        Map<Long, Finding> findings =
                context.engine.lingeringCache(forDispatcher).findingsFor(overruled.values());
        Finding known = findings.get(task.id);
        if (known != null && known.version() == task.version) {
            return known.hold();
        }
        return walkUp(task, findings);
    }

    /** The end of a subtask can wake its spawner, and ready that task's children. */
    private void findSpawners() {
        for (Collection<Long> level = overruled.keySet(); !level.isEmpty(); ) {
            List<Long> next = new ArrayList<>();
            for (TaskRow task : context.tasks.readOutlines(level)) {
                Long spawner = task.flow.spawnerId();
                if (spawner != null
                        && overruledSubtasks.putIfAbsent(spawner, overruledSubtasks.getOrDefault(task.id, task.id))
                                == null) {
                    next.add(spawner);
                }
            }
            level = next;
        }
    }

    private @Nullable Hold walkUp(TaskRow task, Map<Long, Finding> findings) {
        long since = firstOverruledAt();
        Map<Long, TaskRow> rows = new HashMap<>(Map.of(task.id, task));
        Map<Long, Long> reachedFrom = new HashMap<>();
        for (List<Long> frontier = List.of(task.id); !frontier.isEmpty(); ) {
            List<Long> reached = new ArrayList<>();
            for (Edge edge : context.edges.toChildren(frontier)) {
                if (reachedFrom.putIfAbsent(edge.parent(), edge.child()) == null) {
                    reached.add(edge.parent());
                }
            }
            frontier = new ArrayList<>();
            for (TaskRow ancestor : context.tasks.readOutlines(reached)) {
                Finding known = findings.get(ancestor.id);
                Hold hold = null;
                if (overruled.containsKey(ancestor.id)) {
                    hold = new Hold(ancestor.id, ancestor.id);
                } else if (overruledSubtasks.containsKey(ancestor.id)) {
                    hold = new Hold(overruledSubtasks.get(ancestor.id), ancestor.id);
                } else if (ancestor.finishedAt == null || ancestor.finishedAt < since) {
                    continue; // It is unfinished or had ended before, so it has passed nothing on.
                } else if (known != null && known.version() == ancestor.version) {
                    hold = known.hold();
                } else {
                    rows.put(ancestor.id, ancestor);
                    frontier.add(ancestor.id);
                }
                if (hold != null) {
                    for (long parent = ancestor.id; parent != task.id; ) {
                        TaskRow child = Objects.requireNonNull(rows.get(reachedFrom.get(parent)));
                        hold = new Hold(hold.owner(), parent);
                        findings.put(child.id, new Finding(child.version, hold));
                        parent = child.id;
                    }
                    return hold;
                }
            }
        }
        rows.values().forEach(row -> findings.put(row.id, new Finding(row.version, null)));
        return null;
    }

    private long firstOverruledAt() {
        long first = Long.MAX_VALUE;
        for (TaskRow task : context.tasks.readOutlines(overruled.keySet())) {
            Long runEnd = Objects.requireNonNull(overruled.get(task.id)).endedAt;
            first = Math.min(
                    first,
                    Math.min(
                            Objects.requireNonNullElse(runEnd, first),
                            Objects.requireNonNullElse(task.finishedAt, first)));
        }
        return first;
    }
}
