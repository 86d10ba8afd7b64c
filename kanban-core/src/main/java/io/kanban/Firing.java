package io.kanban;

import java.time.Instant;

/** One instant of a schedule, and the batch that was made for it. */
public interface Firing {
    /** The name of the batch, such as {@code nightly@2030-01-31T02:00:00Z}. */
    String batch();

    /** The instant that it stands for, which its tasks see as {@code KANBAN_SCHEDULED_AT}. */
    Instant scheduledAt();

    /** Whether the call that returned it created it. False if the instant had fired before. */
    boolean created();
}
