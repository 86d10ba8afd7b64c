package io.kanban;

/** How far a retry goes. It is immutable: each method returns a copy with one more option. */
public final class RetryOptions {
    private static final RetryOptions NONE = new RetryOptions(false, false, false);

    private final boolean forced;
    private final boolean downstream;
    private final boolean fresh;

    private RetryOptions(boolean forced, boolean downstream, boolean fresh) {
        this.fresh = fresh;
        this.forced = forced;
        this.downstream = downstream;
    }

    /** A plain retry, of failed and cancelled tasks. */
    public static RetryOptions none() {
        return NONE;
    }

    /** Reruns tasks that are done, too. */
    public RetryOptions force() {
        return new RetryOptions(true, downstream, fresh);
    }

    /**
     * Also reruns, in order, everything that depends on the tasks, whether or not it succeeded. Tasks that are named by
     * id may then be done. A task cannot be retried in this way while something that depends on it is running.
     */
    public RetryOptions downstream() {
        return new RetryOptions(forced, true, fresh);
    }

    /**
     * Starts from nothing: forgets the tasks' steps, answers, signals and subtasks, and gives each a new workspace. Their
     * unfinished subtasks are cancelled.
     */
    public RetryOptions fresh() {
        return new RetryOptions(forced, downstream, true);
    }

    /** Whether {@link #fresh} was chosen. */
    public boolean isFresh() {
        return fresh;
    }

    /** Whether {@link #force} was chosen. */
    public boolean isForced() {
        return forced;
    }

    /** Whether {@link #downstream} was chosen. */
    public boolean isDownstream() {
        return downstream;
    }
}
