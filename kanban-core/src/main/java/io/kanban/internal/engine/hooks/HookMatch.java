package io.kanban.internal.engine.hooks;

import io.kanban.internal.store.hooks.StatusChange;
import org.jspecify.annotations.Nullable;

/**
 * An event that a hook matches. One event can be several matches, as when a task is blocked and so settles its own batch
 * and those that wait for it.
 *
 * @param settling set for the kinds that are about a batch
 */
record HookMatch(String kind, StatusChange event, BatchHistory.@Nullable Settling settling) {
    /** See {@link DeliveryCreator#create}. */
    String occasion() {
        return kind + " " + event.eventId() + (settling == null ? "" : " " + settling.batch());
    }
}
