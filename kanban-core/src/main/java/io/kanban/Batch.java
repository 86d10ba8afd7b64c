package io.kanban;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The tasks that share a batch name, archived ones included, at one instant. */
public interface Batch {
    /** The name that its tasks share. */
    String name();

    /** The lowest id among its tasks. Batches are listed by it. */
    long firstTaskId();

    /** How many of its tasks have each status. Every status is present. */
    Map<TaskStatus, Long> counts();

    /** When its first task was created. */
    Instant startedAt();

    /** When its last task ended; empty while any is unfinished. */
    Optional<Instant> endedAt();

    /** From {@link #startedAt} to {@link #endedAt}, or until now while any task is unfinished. */
    Duration duration();

    /**
     * {@code running} while a task can go on by itself; {@code blocked} if all that is left waits for a person;
     * {@code done} if every task is done; and {@code failed} if all have ended and some are not done.
     */
    String verdict();

    /** Whether the verdict is any but {@code running}, so that {@link Tasks#await} would return at once. */
    boolean isSettled();
}
