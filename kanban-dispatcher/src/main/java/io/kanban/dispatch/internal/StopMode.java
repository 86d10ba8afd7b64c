package io.kanban.dispatch.internal;

/** What becomes of the workers when a dispatcher ends. */
public enum StopMode {
    /** They run on, for the next dispatcher to adopt. Where leases can lapse, it means {@link #DRAIN}. */
    LEAVE,
    /** They are waited for. */
    DRAIN,
    /** They are ended, as interrupted. */
    KILL
}
