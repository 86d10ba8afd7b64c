package io.kanban;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A schedule, as it was when it was read. */
public interface Schedule {
    /** Its name, which begins the name of each of its batches. */
    String name();

    /** When it fires, and what. */
    NewSchedule definition();

    /** Whether it has been paused. */
    boolean paused();

    /** The first instant that it has not dealt with, which is in the past if it is overdue. Empty while it is paused. */
    Optional<Instant> nextAt();

    /** The firing with the latest instant. Its batch may have been removed since. */
    Optional<Firing> lastFiring();

    /** A sentence about the last time that it skipped a firing. */
    Optional<String> lastSkip();

    /** How many of its firings wait for their turn. */
    long queued();

    /** Its first instants after this time, up to 100,000, whether or not it is paused. */
    List<Instant> instantsAfter(Instant time, int count);
}
