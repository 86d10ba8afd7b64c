package io.kanban.internal.engine.hooks;

import io.kanban.internal.store.hooks.StatusChange;
import org.jspecify.annotations.Nullable;

/**
 * An event that a hook matches. One event can be two matches, as when a task fails and so settles its batch.
 *
 * @param settling set for the kinds that are about a batch
 */
record HookMatch(String kind, StatusChange event, BatchHistory.@Nullable Settling settling) {
    /** See {@link DeliveryCreator#create}. */
    String occasion() {
        return kind + " " + event.eventId();
    }
}
