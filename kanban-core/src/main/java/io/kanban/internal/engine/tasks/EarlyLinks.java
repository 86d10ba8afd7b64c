package io.kanban.internal.engine.tasks;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Counts the parents of imported tasks before their rows are inserted, which saves reading and writing each row a second
 * time. It takes only the usual task, which names earlier unfinished tasks by key and so stays as it is, waiting. Any
 * other is left to the {@link DependencyResolver}, with every error.
 */
final class EarlyLinks {
    private EarlyLinks() {}

    /**
     * Returns the edges to store once the rows are inserted. A task that it has linked has a count of parents.
     *
     * @param fresh the next new tasks, by rising id
     */
    static List<Edge> count(WriteContext write, List<TaskRow> fresh) {
        List<TaskRow> children = fresh.stream().filter(EarlyLinks::isUsual).toList();
        if (children.isEmpty()) {
            return List.of();
        }
        Map<String, TaskRow> parents = findParents(write, fresh, children);
        List<Edge> edges = new ArrayList<>();
        for (TaskRow child : children) {
            List<Edge> own = edgesOf(child, parents);
            own.forEach(edge -> Readiness.countParent(child, ParentState.OPEN, edge.mustSucceed(), 1));
            edges.addAll(own);
        }
        return edges;
    }

    /** Such a task has no time to be ready, since it has parents, and linking it will not give it one. */
    private static boolean isUsual(TaskRow task) {
        return !task.definition.parents.isEmpty()
                && task.status() == TaskStatus.TODO
                && task.readyAt == null
                && task.definition.baseTask().isEmpty()
                && task.definition.keyScope == null
                && task.definition.parents.keySet().stream().noneMatch(Checks::isId);
    }

    private static Map<String, TaskRow> findParents(WriteContext write, List<TaskRow> fresh, List<TaskRow> children) {
        Set<String> wanted = new HashSet<>();
        for (TaskRow child : children) {
            child.definition.parents.keySet().forEach(key -> wanted.add(firstSpelling(key, child.definition)));
        }
        Map<String, TaskRow> parents = new HashMap<>();
        for (TaskRow task : fresh) {
            String key = task.definition.key;
            if (key != null && wanted.remove(key)) {
                parents.put(key, task);
            }
        }
        Map<String, Long> ids = write.tasks.idsOfKeys(wanted);
        Map<Long, TaskRow> stored = ReadContext.byId(write.tasks.lockOutlines(ids.values()));
        ids.forEach((key, id) -> {
            if (stored.containsKey(id)) {
                parents.put(key, Objects.requireNonNull(stored.get(id)));
            }
        });
        return parents;
    }

    /** None unless every parent is there, earlier and unfinished. */
    private static List<Edge> edgesOf(TaskRow child, Map<String, TaskRow> parents) {
        List<Edge> edges = new ArrayList<>(1);
        for (Map.Entry<String, Boolean> named : child.definition.parents.entrySet()) {
            TaskRow parent = parents.get(firstSpelling(named.getKey(), child.definition));
            if (parent == null || parent.id >= child.id || ParentState.of(parent) != ParentState.OPEN) {
                return List.of();
            }
            edges.add(new Edge(parent.id, child.id, named.getValue()));
        }
        return edges;
    }

    /** A match of any later spelling could still lose to a row that is yet to come. */
    private static String firstSpelling(String key, Definition task) {
        return ReferenceResolver.spellings(key, task).get(0);
    }
}
