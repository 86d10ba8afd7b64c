package io.kanban;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The subtasks, steps, waits, signals and progress of a task, as they were when they were read. */
public interface TaskFlow {
    /** How many of its subtasks have each status. It leaves out the statuses that none has. */
    Map<TaskStatus, Long> subtasks();

    /** Its steps, in the order in which they began. */
    List<Step> steps();

    /** Its waits, in the order in which they began. */
    List<StoredWait> waits();

    /** The signals that it has been sent, oldest first. */
    List<Signal> signals();

    /** Its latest progress. */
    Optional<Progress> progress();

    /** A step that has begun. */
    interface Step {
        /** Its name. */
        String name();

        /** When it last began. */
        Instant startedAt();

        /** When it was stored. Empty while it runs, and after it has failed. */
        Optional<Instant> finishedAt();
    }

    /** A wait that has been asked for. */
    interface StoredWait {
        /** The name that it was given. */
        Optional<String> name();

        /** One of {@code subtasks}, {@code signal} and {@code delay}. */
        String kind();

        /** The signal that it waits for. */
        Optional<String> signal();

        /** See {@link WaitAnswer#state}. It stays {@code pending} until a run has asked again. */
        String state();

        /** When it was first asked for. */
        Instant startedAt();

        /** When its delay or its timeout ends, whichever is first. */
        Optional<Instant> until();
    }

    /** A signal that has been sent. */
    interface Signal {
        /** Its name. */
        String name();

        /** The actor that sent it. */
        String sender();

        /** When it was sent. */
        Instant sentAt();

        /** Its payload, which is read from the board only now. */
        Optional<String> payload();
    }
}
