package io.kanban.internal.spi;

import io.kanban.NotFoundException;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a mistyped batch from one in which nothing matches. A batch exists while it has a task, archived or not. */
public final class Batches {
    /** What a schedule adds to its name, what {@code run} adds to a file's, or a number or a date. */
    private static final Pattern RUN_SUFFIX =
            Pattern.compile("(?<=.)(@\\d{4}-.*|-\\d{8}-\\d{6}-[0-9a-f]{5}|[-_./ ]\\d[-_./:\\dTZ]*+)$");

    private Batches() {}

    /** The name that the runs of one pipeline share: {@code nightly} for {@code nightly-42} or {@code nightly@…}. */
    public static String pipelineOf(String batch) {
        return RUN_SUFFIX.matcher(batch).replaceFirst("");
    }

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
