package io.kanban;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** One attempt at a task. */
public interface Run {
    /** Unique on the board. */
    long id();

    /** The task that it ran. */
    long taskId();

    /** The run's number within its task. It starts at 1 and is not reset by a retry. */
    int number();

    /** The name that the claimer gave. */
    String worker();

    /** The name of the machine. */
    String host();

    /** The process that does the work, if known. */
    OptionalLong pid();

    /**
     * Empty while the run is open. Then {@code completed}; or {@code failed}, {@code crashed}, {@code timed_out},
     * {@code expired} or {@code spawn_failed}, which use an attempt; or {@code released}, {@code deferred},
     * {@code blocked}, {@code cancelled} or {@code interrupted}, which use none. Later releases may add outcomes.
     */
    Optional<String> outcome();

    /** A dispatched worker's exit code; 128+n for signal n. */
    OptionalInt exitCode();

    /** What went wrong. */
    Optional<String> error();

    /**
     * The result that this run reported. It is kept here even after a later run replaces the task's result. Only
     * {@link Tasks#runs} fills it in.
     */
    default Optional<String> result() {
        return Optional.empty();
    }

    /** When the task was claimed. */
    Instant startedAt();

    /** When the run got its outcome. */
    Optional<Instant> endedAt();

    /** When the lease of an open run ends; empty for a run that has ended or cannot lapse. */
    Optional<Instant> leaseExpiresAt();

    /** Whether the run still occupies its task and its slots, because it is open or some of its processes remain. */
    boolean holding();
}
