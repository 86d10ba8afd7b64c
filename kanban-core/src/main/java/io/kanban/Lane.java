package io.kanban;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A queue of tasks, with its limit and its defaults. */
public interface Lane {
    /** The lane's name. */
    String name();

    /** The most tasks that may run at once, across all claimers. */
    OptionalInt limit();

    /** Whether nothing may be claimed from it. */
    boolean paused();

    /** The command for tasks that have none of their own; empty if there is none. */
    List<String> command();

    /** The working directory for tasks that have none of their own. */
    Optional<String> cwd();

    /** Whether a dispatched worker that exits 0 without reporting has failed. */
    boolean mustReport();

    /** The default number of attempts. */
    OptionalInt maxAttempts();

    /** The default back-off. */
    Optional<Duration> backoff();

    /** The default timeout. */
    Optional<Duration> timeout();

    /** The default lease. */
    Optional<Duration> lease();

    /** Until when the lane starts nothing, because a worker exited 75. */
    Optional<Instant> coolingUntil();

    /** Its tasks by status, archived ones left out. Every status is present. */
    Map<TaskStatus, Long> counts();
}
