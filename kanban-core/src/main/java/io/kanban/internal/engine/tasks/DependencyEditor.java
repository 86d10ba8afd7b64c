package io.kanban.internal.engine.tasks;

import io.kanban.ConflictException;
import io.kanban.NotFoundException;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.SubtaskTree;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.dao.EdgeDao;
import io.kanban.internal.text.Checks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Adds and removes dependencies of a task that exists. */
public final class DependencyEditor {
    private static final int MOST_SHOWN = 50;

    private DependencyEditor() {}

    /** Names each task of the cycle, a parent before its child. */
    static ConflictException cycle(List<String> names) {
        List<String> shown = new ArrayList<>(names.subList(0, Math.min(names.size(), MOST_SHOWN)));
        if (names.size() > MOST_SHOWN) {
            shown.add("(" + (names.size() - MOST_SHOWN) + " more)");
        }
        shown.add(names.get(0));
        return new ConflictException(
                "cycle",
                "these dependencies would form a cycle: " + String.join(" -> ", shown),
                "Leave one of them out.");
    }

    public static void link(WriteContext write, long parentId, long childId, boolean mustSucceed) {
        // Two links that together close a cycle need share no task, so row locks would not order them.
        write.transaction.dialect().lock("graph");
        Map<Long, TaskRow> pair = ReadContext.byId(write.lockAll(List.of(parentId, childId)));
        TaskRow parent = Objects.requireNonNull(pair.get(parentId));
        TaskRow child = Objects.requireNonNull(pair.get(childId));
        Optional<Edge> old = write.transaction.dao(EdgeDao.class).between(parentId, childId);
        if (old.isPresent() && old.get().mustSucceed() == mustSucceed) {
            return;
        }
        refuseCycle(write, parentId, childId);
        if (Set.of(TaskStatus.RUNNING, TaskStatus.REVIEW, TaskStatus.DONE).contains(child.status())) {
            throw WriteContext.wrongStatus(child, write.now, "so it can no longer wait for task " + parentId, null);
        }
        if (old.isEmpty() && child.parentCount >= Checks.MAX_PARENTS) {
            throw Checks.invalid("a task may have at most 10,000 parents");
        }
        boolean wasBroken = child.brokenParents > 0;
        old.ifPresent(edge -> remove(write, edge, parent, child));
        write.edges.insert(List.of(new Edge(parentId, childId, mustSucceed)));
        Readiness.countParent(child, ParentState.of(parent), mustSucceed, 1);
        finish(write, child, wasBroken, "linked", Map.of("parent", parentId, "any", !mustSucceed));
    }

    public static void unlink(WriteContext write, long parentId, long childId) {
        Map<Long, TaskRow> pair = ReadContext.byId(write.lockAll(List.of(parentId, childId)));
        TaskRow child = Objects.requireNonNull(pair.get(childId));
        Edge edge = write.transaction
                .dao(EdgeDao.class)
                .between(parentId, childId)
                .orElseThrow(() -> new NotFoundException(
                        "no_link",
                        "task " + childId + " does not depend on task " + parentId,
                        "The parent comes first, then the child."));
        boolean wasBroken = child.brokenParents > 0;
        remove(write, edge, Objects.requireNonNull(pair.get(parentId)), child);
        finish(write, child, wasBroken, "unlinked", Map.of("parent", parentId));
    }

    private static void remove(WriteContext write, Edge edge, TaskRow parent, TaskRow child) {
        write.transaction.dao(EdgeDao.class).delete(edge);
        Readiness.countParent(child, ParentState.of(parent), edge.mustSucceed(), -1);
    }

    private static void finish(
            WriteContext write, TaskRow child, boolean wasBroken, String kind, Map<String, ?> details) {
        write.move(child, Readiness.afterParentsChanged(child, wasBroken, write.now), kind, null, details);
        write.flush();
    }

    /** Reaching the parent from the child means that the new edge would close a cycle. */
    private static void refuseCycle(WriteContext write, long parent, long child) {
        List<String> path = parent == child ? List.of(Long.toString(child)) : path(write, child, parent);
        if (!path.isEmpty()) {
            throw cycle(path);
        }
    }

    /** Refuses subtasks, just created, that wait for their spawner, or for a task that does. */
    static void refuseCycleThrough(WriteContext write, long spawner) {
        List<String> path = path(write, spawner, spawner);
        if (!path.isEmpty()) {
            // The last two are the new subtask, whose id is about to be rolled back, and the spawner.
            String through = path.size() > 3 ? "task " + path.get(1) + ", which waits for " : "";
            throw new ConflictException(
                    "cycle",
                    "a subtask would wait for " + through + "its own spawner, task " + spawner
                            + ", whose dependants wait for its subtasks: that is a cycle",
                    "Use `kanban create --after` for work that follows the task.");
        }
    }

    /**
     * The tasks from one to the other, each of which is waited for by the next; empty if there is no such path. A spawner
     * waits for its subtasks, since either it awaits them or its children do.
     */
    private static List<String> path(WriteContext write, long from, long to) {
        Map<Long, Long> reachedFrom = new HashMap<>();
        List<Long> frontier = List.of(from);
        while (!frontier.isEmpty() && !reachedFrom.containsKey(to)) {
            List<Long> next = new ArrayList<>();
            BiConsumer<Long, Long> reach = (task, waiter) -> {
                if (reachedFrom.putIfAbsent(waiter, task) == null) {
                    next.add(waiter);
                }
            };
            write.edges.fromParents(frontier).forEach(edge -> reach.accept(edge.parent(), edge.child()));
            SubtaskTree.spawnersOf(write, frontier).forEach(reach);
            frontier = next;
        }
        Deque<String> path = new ArrayDeque<>();
        if (reachedFrom.containsKey(to)) {
            long task = to;
            do {
                path.addFirst(Long.toString(task));
                task = Objects.requireNonNull(reachedFrom.get(task));
            } while (task != from);
            path.addFirst(Long.toString(from));
        }
        return List.copyOf(path);
    }
}
