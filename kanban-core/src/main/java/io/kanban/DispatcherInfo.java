package io.kanban;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A dispatcher's last report on its own state. */
public interface DispatcherInfo {
    /** The name of its machine. */
    String host();

    /** Its process. */
    long pid();

    /** The most workers that it runs at once. */
    int workers();

    /** The lanes that it serves; empty means all. */
    List<String> lanes();

    /** The one batch that it serves. */
    Optional<String> batch();

    /** When it started. */
    Instant startedAt();

    /** When it last recorded a pass. */
    Instant lastPassAt();

    /** What is wrong, if anything: its own report, or that it has made no recent pass. */
    Optional<String> problem();
}
