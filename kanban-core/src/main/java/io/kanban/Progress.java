package io.kanban;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** The latest that a task's worker has said about how far it has come. */
public interface Progress {
    /** How many units of work are done. */
    long done();

    /** How many there are in all, if the worker knows. */
    OptionalLong total();

    /** What the worker added in words. */
    Optional<String> note();

    /** When it was reported. */
    Instant at();
}
