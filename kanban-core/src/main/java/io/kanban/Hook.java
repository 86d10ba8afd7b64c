package io.kanban;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A hook's settings and health, as they were when it was read. See {@link HookSettings}. */
public interface Hook {
    /** Its name. */
    String name();

    /** The kinds that it matches. */
    List<String> kinds();

    /** The only lane whose tasks it matches. */
    Optional<String> lane();

    /** The label that the tasks which it matches must have. */
    Optional<String> label();

    /** For how long it gathers matches into one digest. */
    Optional<Duration> gather();

    /** The scheme, host and port of its URL. The path and the query are often a secret, and are never given out. */
    Optional<String> url();

    /** The file whose secret signs its posts. */
    Optional<Path> secretFile();

    /** The lane that it hands its deliveries to. */
    Optional<String> toLane();

    /** Its command; empty if it has a URL or a lane instead. */
    List<String> command();

    /** Where its deliveries' commands start. */
    Path cwd();

    /** Whether it is paused, by a person or because its URL answered 410. */
    boolean paused();

    /** How many of its deliveries have not ended. */
    long pending();

    /** How many of its deliveries have failed for good, and are not archived. */
    long failed();

    /** What keeps its deliveries from arriving, in one line for a person. */
    Optional<String> problem();
}
