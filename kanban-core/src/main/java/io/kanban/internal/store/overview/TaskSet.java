package io.kanban.internal.store.overview;

import java.util.Map;

/**
 * Some tasks {@code t}, as SQL.
 *
 * @param source the tables and a WHERE clause
 * @param id the column that gives them in order without a sort
 */
public record TaskSet(String source, String id, Map<String, Object> values) {
    public static TaskSet batch(String name) {
        return new TaskSet("tasks t WHERE t.batch = :batch", "t.id", Map.of("batch", name));
    }

    public static TaskSet parentsOf(long child) {
        return new TaskSet(
                "edges e JOIN tasks t ON t.id = e.parent_id WHERE e.child_id = :of",
                "e.parent_id",
                Map.of("of", child));
    }

    public static TaskSet childrenOf(long parent) {
        return new TaskSet(
                "edges e JOIN tasks t ON t.id = e.child_id WHERE e.parent_id = :of",
                "e.child_id",
                Map.of("of", parent));
    }

    public static TaskSet subtasksOf(long spawner) {
        return new TaskSet(
                "subtasks s JOIN tasks t ON t.id = s.task_id WHERE s.spawner_id = :of",
                "s.task_id",
                Map.of("of", spawner));
    }

    /** No index lists these, so they are looked for among the tasks of the spawner's batch. */
    public static TaskSet forgottenSubtasksOf(long spawner) {
        return new TaskSet(
                "tasks t WHERE t.batch = (SELECT batch FROM tasks WHERE id = :of) AND t.spawner_id = :of"
                        + " AND NOT EXISTS (SELECT 1 FROM subtasks WHERE task_id = t.id)",
                "t.id",
                Map.of("of", spawner));
    }
}
