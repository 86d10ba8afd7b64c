package io.kanban.internal.engine.tasks;

import io.kanban.ConflictException;
import io.kanban.NotFoundException;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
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
        Readiness.countParent(child, parent.status(), mustSucceed, 1);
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
        Readiness.countParent(child, parent.status(), edge.mustSucceed(), -1);
    }

    private static void finish(
            WriteContext write, TaskRow child, boolean wasBroken, String kind, Map<String, ?> details) {
        write.move(child, Readiness.afterParentsChanged(child, wasBroken, write.now), kind, null, details);
        write.flush();
    }

    /** Walks down from the child. Reaching the parent means that the new edge would close a cycle. */
    private static void refuseCycle(WriteContext write, long parent, long child) {
        Map<Long, Long> reachedFrom = new HashMap<>(Map.of(child, child));
        List<Long> frontier = List.of(child);
        while (!frontier.isEmpty() && !reachedFrom.containsKey(parent)) {
            List<Long> next = new ArrayList<>();
            for (Edge edge : write.edges.fromParents(frontier)) {
                if (reachedFrom.putIfAbsent(edge.child(), edge.parent()) == null) {
                    next.add(edge.child());
                }
            }
            frontier = next;
        }
        if (reachedFrom.containsKey(parent)) {
            Deque<String> path = new ArrayDeque<>();
            for (long task = parent; task != child; task = Objects.requireNonNull(reachedFrom.get(task))) {
                path.addFirst(Long.toString(task));
            }
            path.addFirst(Long.toString(child));
            throw cycle(List.copyOf(path));
        }
    }
}
