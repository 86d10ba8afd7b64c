package io.kanban.internal.engine;

import io.kanban.internal.model.Edge;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tasks that must not start while processes of a settled run remain. */
final class Aftermath {
    private Aftermath() {}

    /**
     * Each such task, with the task whose processes it waits for.
     *
     * @param descendants whether to add the tasks that an operator has readied by cancelling or forcing a task with such processes;
     *     those behind a handler that has yet to return are always added
     */
    static Map<Long, Long> heldBack(Scope scope, boolean descendants) {
        Map<Long, Long> held = new HashMap<>();
        for (RunRow run : scope.runs.lingering()) {
            held.put(run.taskId, run.taskId);
            if ((descendants || run.handlerLingers()) && run.overruled) {
                addDescendants(scope, run.taskId, held);
            }
        }
        return held;
    }

    private static void addDescendants(Scope scope, long killed, Map<Long, Long> held) {
        List<Long> frontier = List.of(killed);
        while (!frontier.isEmpty()) {
            List<Long> reached = new ArrayList<>();
            for (Edge edge : scope.edges.fromParents(frontier)) {
                if (held.putIfAbsent(edge.child(), killed) == null) {
                    reached.add(edge.child());
                }
            }
            frontier = scope.tasks.readOutlines(reached).stream()
                    .filter(task -> task.status().isFinal())
                    .map(task -> task.id)
                    .toList();
        }
    }

    /** The host that holds the task's workspace, or the branch that it starts from, if that is not this host. */
    static boolean belongsElsewhere(Scope scope, TaskRow task) {
        if (!scope.site().spansHosts()) {
            return false;
        }
        String host = task.workspaceHost;
        Optional<String> base = Wiring.baseTask(task.definition);
        if (host == null && base.isPresent()) {
            List<TaskRow> found = scope.tasks.read(List.of(Checks.id(base.get())));
            host = found.isEmpty() ? null : found.get(0).workspaceHost;
        }
        return host != null && !host.equals(scope.site().hostId());
    }
}
