package io.kanban;

import java.util.List;

/** What {@link Schedules#backfill} did. */
public interface Backfill {
    /** The firings that it created, oldest first. */
    List<Firing> firings();

    /** How many instants it passed over because they had fired before. */
    long existing();

    /** How many instants are left. They are queued as the earlier firings end. */
    long remaining();
}
