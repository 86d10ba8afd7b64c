package io.kanban.internal.engine.context;

import io.kanban.TaskStatus;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** When tasks change status, updates their children, then those children's children, and so on. */
public final class Cascade {
    private static final int CHUNK = 1_024;

    /** For each parent that has moved: the status that its children last counted, and the one that it has now. */
    private Map<Long, TaskStatus[]> moves = new HashMap<>();

    void note(long taskId, TaskStatus from, TaskStatus to) {
        if (Readiness.concernsChildren(from, to)) {
            moves.computeIfAbsent(taskId, id -> new TaskStatus[] {from, to})[1] = to;
        }
    }

    void run(WriteContext write) {
        while (!moves.isEmpty()) {
            Map<Long, TaskStatus[]> generation = moves;
            moves = new HashMap<>();
            List<Edge> edges = write.edges.fromParents(generation.keySet());
            edges.sort((one, other) -> Long.compare(one.child(), other.child()));
            for (int from = 0, to; from < edges.size(); from = to) {
                to = Math.min(edges.size(), from + CHUNK);
                while (to < edges.size()
                        && edges.get(to).child() == edges.get(to - 1).child()) {
                    to++;
                }
                recount(write, edges.subList(from, to), generation);
            }
        }
    }

    /** Gives a task whose counts of parents have changed the status that follows. The caller writes the row. */
    public static void reconsider(WriteContext write, TaskRow task, boolean wasBroken) {
        TaskStatus from = task.status();
        TaskStatus to = Readiness.afterParentsChanged(task, wasBroken, write.now);
        write.setStatus(task, to);
        if (to != from) {
            write.touch(task);
            write.event(
                    task.id, null, to == TaskStatus.TODO ? "waiting" : to.toString(), Map.of("status", to.toString()));
        }
    }

    private static void recount(WriteContext write, List<Edge> edges, Map<Long, TaskStatus[]> generation) {
        Map<Long, List<Edge>> byChild = new HashMap<>();
        for (Edge edge : edges) {
            byChild.computeIfAbsent(edge.child(), child -> new ArrayList<>()).add(edge);
        }
        List<TaskRow> children = write.tasks.lockOutlines(byChild.keySet());
        for (TaskRow child : children) {
            boolean wasBroken = child.brokenParents > 0;
            for (Edge edge : Objects.requireNonNull(byChild.get(child.id))) {
                TaskStatus[] move = Objects.requireNonNull(generation.get(edge.parent()));
                Readiness.countParent(child, move[0], edge.mustSucceed(), -1);
                Readiness.countParent(child, move[1], edge.mustSucceed(), 1);
            }
            reconsider(write, child, wasBroken);
        }
        write.tasks.updateReadiness(children);
    }
}
