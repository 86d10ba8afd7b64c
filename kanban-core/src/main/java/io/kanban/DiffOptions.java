package io.kanban;

import io.kanban.internal.text.WorkspaceChecks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Reviews#diff} shows. It is immutable: each method that takes a value returns a changed copy. */
public final class DiffOptions {
    private final boolean stat;
    private final boolean sinceReview;
    private final @Nullable String commit;

    private DiffOptions(boolean stat, boolean sinceReview, @Nullable String commit) {
        this.stat = stat;
        this.sinceReview = sinceReview;
        this.commit = commit;
    }

    /** A patch of all of the task's work. */
    public static DiffOptions defaults() {
        return new DiffOptions(false, false, null);
    }

    /** Whether to count the changed lines of each file instead. */
    public DiffOptions stat(boolean stat) {
        return new DiffOptions(stat, sinceReview, commit);
    }

    /** Whether to leave out what was there at the last approval or request for changes. */
    public DiffOptions sinceReview(boolean sinceReview) {
        return new DiffOptions(stat, sinceReview, commit);
    }

    /**
     * Shows the work as it was at a {@link Revision#commit} or a {@link Revision#snapshot}, in git's standard form
     * whatever the user has configured. Null shows what is in the worktree now.
     */
    public DiffOptions commit(@Nullable String commit) {
        return new DiffOptions(stat, sinceReview, commit == null ? null : WorkspaceChecks.commit("commit", commit));
    }

    /** See {@link #commit(String)}. */
    public Optional<String> commit() {
        return Optional.ofNullable(commit);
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
