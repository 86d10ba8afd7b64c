package io.kanban;

/** What {@link Reviews#diff} shows. It is immutable: each method that takes a value returns a changed copy. */
public final class DiffOptions {
    private final boolean stat;
    private final boolean sinceReview;

    private DiffOptions(boolean stat, boolean sinceReview) {
        this.stat = stat;
        this.sinceReview = sinceReview;
    }

    /** A patch of all of the task's work. */
    public static DiffOptions defaults() {
        return new DiffOptions(false, false);
    }

    /** Whether to count the changed lines of each file instead. */
    public DiffOptions stat(boolean stat) {
        return new DiffOptions(stat, sinceReview);
    }

    /** Whether to leave out what was there at the last approval or request for changes. */
    public DiffOptions sinceReview(boolean sinceReview) {
        return new DiffOptions(stat, sinceReview);
    }

    /** See {@link #stat(boolean)}. */
    public boolean stat() {
        return stat;
    }

    /** See {@link #sinceReview(boolean)}. */
    public boolean sinceReview() {
        return sinceReview;
    }
}
