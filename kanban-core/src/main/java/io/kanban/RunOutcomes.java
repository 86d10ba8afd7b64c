package io.kanban;

/** The values of {@link Run#outcome()}. Each is also the kind of the event that records it. Later releases add more. */
public final class RunOutcomes {
    /** The work succeeded. */
    public static final String COMPLETED = "completed";

    /** The work failed, which uses an attempt. */
    public static final String FAILED = "failed";

    /** The worker's process died, which uses an attempt. */
    public static final String CRASHED = "crashed";

    /** The run outlasted its timeout, which uses an attempt. */
    public static final String TIMED_OUT = "timed_out";

    /** The lease lapsed or the worker vanished, which uses an attempt. */
    public static final String EXPIRED = "expired";

    /** The command could not be started, which uses an attempt. */
    public static final String SPAWN_FAILED = "spawn_failed";

    /** The task was given back. */
    public static final String RELEASED = "released";

    /** The task was given back, to run again later. */
    public static final String DEFERRED = "deferred";

    /** The task waits for its subtasks, a signal or a time. */
    public static final String SUSPENDED = "suspended";

    /** The task was handed to a person. */
    public static final String BLOCKED = "blocked";

    /** The task was cancelled. */
    public static final String CANCELLED = "cancelled";

    /** The dispatcher or the worker was stopped. */
    public static final String INTERRUPTED = "interrupted";

    /** The run was a merge, and the approved work is in its target. */
    public static final String MERGED = "merged";

    /** The run was a merge, and a conflict or a failed check sent the task back to its worker. */
    public static final String SENT_BACK = "sent_back";

    private RunOutcomes() {}
}
