package io.kanban.internal.model;

import java.util.Locale;

/** The ways in which a run ends. Each is also the kind of the event that records it. */
public enum RunOutcome {
    COMPLETED,
    MERGED,
    SENT_BACK,
    FAILED,
    CRASHED,
    TIMED_OUT,
    EXPIRED,
    SPAWN_FAILED,
    RELEASED,
    DEFERRED,
    SUSPENDED,
    BLOCKED,
    CANCELLED,
    INTERRUPTED;

    private final String text = name().toLowerCase(Locale.ROOT);

    /** The stored name. */
    public String text() {
        return text;
    }
}
