package io.kanban.internal.process;

/** An attempt's command was not started, for a reason that concerns this task alone. */
public final class CannotStart extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean permanent;

    private CannotStart(String reason, boolean permanent) {
        super(reason, null, false, false);
        this.permanent = permanent;
    }

    /** A permanent failure, such as a missing program: another attempt would not help. */
    public static CannotStart ever(String reason) {
        return new CannotStart(reason, true);
    }

    /** A failure that may pass, so the task can be retried. */
    public static CannotStart now(String reason) {
        return new CannotStart(reason, false);
    }

    public boolean isPermanent() {
        return permanent;
    }
}
