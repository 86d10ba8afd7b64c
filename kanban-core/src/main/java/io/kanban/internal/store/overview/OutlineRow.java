package io.kanban.internal.store.overview;

import io.kanban.TaskStatus;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a task that a timeline or a graph needs.
 *
 * @param status the status that users see
 * @param spawner 0 unless it was spawned
 * @param forgotten whether its spawner has since been rerun from the start, and no longer counts it
 * @param endedAt means something only for a final status
 */
public record OutlineRow(
        long id,
        TaskStatus status,
        String title,
        @Nullable String error,
        @Nullable String key,
        @Nullable String batch,
        boolean hasParents,
        boolean mayHaveSubtasks,
        long spawner,
        boolean forgotten,
        boolean archived,
        boolean hasRun,
        long createdAt,
        long endedAt) {

    public boolean isSubtask() {
        return spawner != 0 && !forgotten;
    }

    /** Its key without its batch's name. */
    public @Nullable String ownKey() {
        return key != null && batch != null && key.startsWith(batch + "/") ? key.substring(batch.length() + 1) : key;
    }

    /** For a cell of a matrix, whose key is like {@code test[3.10,debian]}, the matrix's name. */
    public @Nullable String matrix() {
        String own = ownKey();
        int bracket = own == null || spawner != 0 || !own.endsWith("]") ? -1 : own.indexOf('[');
        return own != null && bracket > 0 ? own.substring(0, bracket) : null;
    }
}
