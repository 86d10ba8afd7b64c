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

    /** The default workspace for tasks that have a command. */
    default Optional<String> workspace() {
        return Optional.empty();
    }

    /** The default shell text that runs once in a new workspace. */
    default Optional<String> setup() {
        return Optional.empty();
    }

    /** The default paths to copy into a new workspace. */
    default List<String> copy() {
        return List.of();
    }

    /** Whether what a worker left in its worktree is committed. */
    default boolean commit() {
        return false;
    }

    /** The default verification for tasks that have a command. */
    default Optional<String> verify() {
        return Optional.empty();
    }

    /** Whether every task is reviewed. */
    default boolean review() {
        return false;
    }

    /** The default variables for dispatched workers, which a task's own override. */
    default Map<String, String> env() {
        return Map.of();
    }

    /** When it will start tasks again, if it is paused for a time. */
    default Optional<Instant> pausedUntil() {
        return Optional.empty();
    }

    /** How many runs may start in a window. */
    default Optional<Rate> rate() {
        return Optional.empty();
    }

    /** How many starts count against its rate now. */
    default int recentStarts() {
        return 0;
    }

    /** The longest pause between two attempts, if one was set. */
    default Optional<Duration> maxBackoff() {
        return Optional.empty();
    }

    /** One of the {@link BackoffPolicies}, if one was set. */
    default Optional<String> backoffPolicy() {
        return Optional.empty();
    }
}
