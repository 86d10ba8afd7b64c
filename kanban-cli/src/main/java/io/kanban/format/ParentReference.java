package io.kanban.format;

import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.internal.text.Checks;
import java.util.Optional;

/** Finds the task that an edit of a task's parents would mean. */
public final class ParentReference {
    private ParentReference() {}

    /** In a batch, a key is first looked for there. */
    public static Optional<Long> find(Tasks tasks, Task child, String idOrKey) {
        return child.batch()
                .filter(batch -> !Checks.isId(idOrKey))
                .flatMap(batch -> tasks.find(batch + "/" + idOrKey))
                .or(() -> tasks.find(idOrKey))
                .map(Task::id);
    }
}
