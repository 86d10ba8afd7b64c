package io.kanban.internal.store.hooks;

import io.kanban.TaskStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event as hooks see it, with its task's present lane, labels, batch and key.
 *
 * @param taskId 0 for an event of the board itself
 * @param status the task's status after the event; null if the event does not give one
 * @param previous its status before
 * @param initial whether the task came to the board with this status, by its creation or in an imported history
 */
public record StatusChange(
        long eventId,
        String kind,
        long at,
        long taskId,
        @Nullable TaskStatus status,
        @Nullable TaskStatus previous,
        boolean initial,
        @Nullable String lane,
        List<String> labels,
        @Nullable String batch,
        @Nullable String key) {}
