package io.kanban;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A library worker, as it last described itself to the board. */
public interface WorkerInfo {
    /** The name that it records on its runs. Several workers may have the same. */
    String name();

    /** The name of its machine. */
    String host();

    /** Its process. */
    long pid();

    /** The most handlers that it runs at once. */
    int concurrency();

    /** How many tasks it holds now, prefetched ones included. */
    int running();

    /** The lanes that it serves; empty means all. */
    List<String> lanes();

    /** The types that it has handlers for. */
    List<String> types();

    /** Whether it takes tasks that have no type. */
    boolean takesUntyped();

    /** When it was first listed. */
    Instant startedAt();

    /** When it last gave a sign of life. */
    Instant lastSeenAt();

    /** What is wrong, if anything: that it has given no recent sign of life. */
    Optional<String> problem();
}
