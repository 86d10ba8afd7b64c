package io.kanban.internal.engine.context;

import io.kanban.TaskStatus;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When tasks change status, updates their children and their spawners, then those tasks' own, and so on. */
public final class Cascade {
    private static final int CHUNK = 1_024;

    private Map<Long, Move> moves = new HashMap<>();

    /** The state that a task's children and spawner last counted, and the one that it has now. */
    static final class Move {
        final @Nullable Long spawner;
        final ParentState from;
        ParentState to;

        private Move(@Nullable Long spawner, ParentState from) {
            this.spawner = spawner;
            this.from = from;
            this.to = from;
        }
    }

    void note(TaskRow task, ParentState from) {
        ParentState to = ParentState.of(task);
        if (to != from) {
            moves.computeIfAbsent(task.id, id -> new Move(task.flow.spawnerId(), from)).to = to;
        }
    }

    void run(WriteContext write) {
        while (!moves.isEmpty()) {
            Map<Long, Move> generation = moves;
            moves = new HashMap<>();
            SubtaskCounter.count(write, generation);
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

    private static void recount(WriteContext write, List<Edge> edges, Map<Long, Move> generation) {
        Map<Long, List<Edge>> byChild = new HashMap<>();
        for (Edge edge : edges) {
            byChild.computeIfAbsent(edge.child(), child -> new ArrayList<>()).add(edge);
        }
        List<TaskRow> children = write.tasks.lockOutlines(byChild.keySet());
        for (TaskRow child : children) {
            boolean wasBroken = child.brokenParents > 0;
            for (Edge edge : Objects.requireNonNull(byChild.get(child.id))) {
                Move move = Objects.requireNonNull(generation.get(edge.parent()));
                Readiness.countParent(child, move.from, edge.mustSucceed(), -1);
                Readiness.countParent(child, move.to, edge.mustSucceed(), 1);
            }
            reconsider(write, child, wasBroken);
        }
        write.tasks.updateReadiness(children);
    }
}
