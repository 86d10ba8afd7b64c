package io.kanban;

import java.time.Instant;
import java.util.List;

/**
 * Tasks that are created by the clock. Schedules are stored in the board, and any running dispatcher or
 * {@link io.kanban.worker.Worker} fires those that are due. Each instant fires at most once, as the batch
 * {@code NAME@2030-01-31T02:00:00Z}. A name that is not on the board is a {@link NotFoundException}.
 */
public interface Schedules {
    /**
     * Creates a schedule, or replaces its definition. It keeps its pause and its past firings. With the same timing it
     * also keeps the instants that it has missed, so a program can call this at every start.
     *
     * @param name up to 200 characters, without {@code @} or {@code /}
     */
    Schedule set(String name, NewSchedule definition);

    /** The schedule with this name. */
    Schedule get(String name);

    /** Every schedule, by name. */
    List<Schedule> list();

    /** Up to 1,000 schedules whose names come after this one, by name. The empty name starts at the first. */
    List<Schedule> list(String after, int limit);

    /** Up to 1,000 of its latest firings, newest first. Their batches may have been removed since. */
    List<Firing> firings(String name, int limit);

    /** Up to 1,000 of its latest {@code schedule-skipped} events, newest first. */
    List<Event> skips(String name, int limit);

    /** Stops the clock from firing it. The firings that exist go on. */
    Schedule pause(String name);

    /** Lets it fire again, from now on. The instants that passed meanwhile are skipped. */
    Schedule resume(String name);

    /** Removes it, cancels its queued firings, and returns it as it was. The firings that have started go on. */
    Schedule remove(String name);

    /**
     * Fires it for the present second, even if it is paused. Unless it allows overlaps, the firing waits for those
     * that are unfinished.
     */
    Firing fire(String name);

    /**
     * Queues a firing for each of its instants that has not fired, oldest first, even if it is paused. Both ends are
     * included, and instants that are still to come are left out. It creates up to 1,000 firings, and the rest follow
     * as those end.
     */
    Backfill backfill(String name, Instant from, Instant to);
}
