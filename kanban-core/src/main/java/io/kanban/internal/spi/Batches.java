package io.kanban.internal.spi;

import io.kanban.NotFoundException;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import java.util.Optional;

/** Tells a mistyped batch from one in which nothing matches. A batch exists while it has a task, archived or not. */
public final class Batches {
    private Batches() {}

    /** Throws {@link NotFoundException} unless the batch exists. */
    public static void require(Tasks tasks, String batch) {
        if (whyMissing(tasks, batch).isPresent()) {
            throw missing(batch);
        }
    }

    public static NotFoundException missing(String batch) {
        return new NotFoundException("no_batch", "there is no batch '" + batch + "'", "`kanban batches` lists them.");
    }

    /** The message for a batch that does not exist; empty if it does. */
    public static Optional<String> whyMissing(Tasks tasks, String batch) {
        TaskQuery any =
                TaskQuery.builder().batch(batch).includeArchived(true).limit(1).build();
        return tasks.list(any).findAny().isPresent()
                ? Optional.empty()
                : Optional.of(missing(batch).getMessage());
    }
}
