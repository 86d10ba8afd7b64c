package io.kanban.internal.engine.tasks;

import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.spi.ImportRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a {@link TaskCreator} tells that a task exists already. Unless it is a subtask, that is by its key. */
interface TaskIdentities {
    TaskIdentities KEYS = new TaskIdentities() {};

    /** The name by which the task is recognised, or null if it is always new. It is called once for each row, in order. */
    default @Nullable String identify(ImportRow row, Definition task) {
        return task.key;
    }

    /** The tasks that exist, by those names. */
    default Map<String, TaskRow> find(WriteContext write, Set<String> names) {
        Map<String, TaskRow> byKey = new HashMap<>();
        for (TaskRow existing : write.tasks.readByKeys(names)) {
            byKey.put(Objects.requireNonNull(existing.definition.key), existing);
        }
        return byKey;
    }

    /** Stores new tasks, each of which has the name at the same place. */
    default void insert(WriteContext write, List<TaskRow> tasks, List<@Nullable String> names) {
        write.tasks.insert(tasks);
    }
}
