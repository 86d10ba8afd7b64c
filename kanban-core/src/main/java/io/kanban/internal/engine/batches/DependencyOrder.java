package io.kanban.internal.engine.batches;

import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.IdSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;

/**
 * Hands out a set of tasks with parents before their children, or the reverse. A child nearly always has a higher id
 * than its parents, so it goes by id, and keeps in memory only the tasks that this order would get wrong.
 */
final class DependencyOrder {
    private final Engine engine;
    private final IdSet tasks;
    private final boolean childrenFirst;
    private final PrimitiveIterator.OfLong byId;
    private final IdSet placed = new IdSet();
    private final Deque<Long> next = new ArrayDeque<>();

    /** For each task that is held back, how many must still come before it. */
    private final Map<Long, Integer> heldBack = new HashMap<>();

    /** For each of those that must come first, the tasks that it holds back. */
    private final Map<Long, List<Long>> followers = new HashMap<>();

    DependencyOrder(Engine engine, IdSet tasks, boolean childrenFirst) {
        this.engine = engine;
        this.tasks = tasks;
        this.childrenFirst = childrenFirst;
        this.byId = tasks.inOrder(childrenFirst).iterator();
    }

    /** Up to this many more; none at the end. */
    List<Long> take(int most) {
        while (next.size() < most && byId.hasNext()) {
            readMore();
        }
        if (!byId.hasNext()) {
            // Dependencies that were turned round between two reads can look like a cycle, which no task would leave.
            next.addAll(heldBack.keySet());
            heldBack.clear();
        }
        List<Long> some = new ArrayList<>();
        while (some.size() < most && !next.isEmpty()) {
            some.add(next.remove());
        }
        return some;
    }

    private void readMore() {
        List<Long> page = new ArrayList<>();
        while (page.size() < TaskGroups.MOST && byId.hasNext()) {
            page.add(byId.nextLong());
        }
        for (Edge edge : engine.<List<Edge>>read(
                context -> childrenFirst ? context.edges.fromParents(page) : context.edges.toChildren(page))) {
            long first = childrenFirst ? edge.child() : edge.parent();
            long second = childrenFirst ? edge.parent() : edge.child();
            if (tasks.contains(first) && !placed.contains(first)) {
                heldBack.merge(second, 1, Integer::sum);
                followers.computeIfAbsent(first, id -> new ArrayList<>()).add(second);
            }
        }
        page.stream().filter(id -> !heldBack.containsKey(id)).toList().forEach(this::place);
    }

    private void place(long first) {
        Deque<Long> free = new ArrayDeque<>(List.of(first));
        while (!free.isEmpty()) {
            long id = free.remove();
            placed.add(id);
            next.add(id);
            for (long follower : followers.getOrDefault(id, List.of())) {
                if (heldBack.compute(follower, (same, left) -> left == null || left == 1 ? null : left - 1) == null) {
                    free.add(follower);
                }
            }
            followers.remove(id);
        }
    }
}
