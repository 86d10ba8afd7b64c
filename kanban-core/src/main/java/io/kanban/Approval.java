package io.kanban;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.WorkspaceChecks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How tasks are approved. It is immutable: each method that takes a value returns a changed copy. */
public final class Approval {
    private final boolean merge;
    private final boolean squash;
    private final @Nullable String target;
    private final @Nullable String comment;
    private final @Nullable String ifCommit;

    private Approval(
            boolean merge,
            boolean squash,
            @Nullable String target,
            @Nullable String comment,
            @Nullable String ifCommit) {
        this.merge = merge;
        this.squash = squash;
        this.target = target;
        this.comment = comment;
        this.ifCommit = ifCommit;
    }

    /** The tasks are done at once, and their branches stay as they are. */
    public static Approval withoutMerge() {
        return new Approval(false, false, null, null, null);
    }

    /** The tasks join the merge queue, and each is done once a dispatcher has merged it. */
    public static Approval withMerge() {
        return new Approval(true, false, null, null, null);
    }

    /** Whether each task's work lands as one ordinary commit. It needs {@link #withMerge}. */
    public Approval squash(boolean squash) {
        requireMerge(squash, "squash");
        return new Approval(merge, squash, target, comment, ifCommit);
    }

    /** The branch to merge into; null for the one that the work started from. It needs {@link #withMerge}. */
    public Approval into(@Nullable String branch) {
        requireMerge(branch != null, "into");
        return new Approval(merge, squash, branch == null ? null : Checks.name("into", branch), comment, ifCommit);
    }

    /** A comment to add to each task. */
    public Approval comment(@Nullable String text) {
        return new Approval(merge, squash, target, text == null ? null : Checks.someText("comment", text), ifCommit);
    }

    /**
     * Refuses the approval unless the work is still this {@link Revision#commit}. Without a merge it may also be the
     * {@link Revision#snapshot}. Null approves whatever is there.
     */
    public Approval ifCommit(@Nullable String commit) {
        return new Approval(
                merge, squash, target, comment, commit == null ? null : WorkspaceChecks.commit("if_commit", commit));
    }

    /** Whether the tasks are merged. */
    public boolean merges() {
        return merge;
    }

    /** See {@link #squash(boolean)}. */
    public boolean squash() {
        return squash;
    }

    /** See {@link #into(String)}. */
    public Optional<String> into() {
        return Optional.ofNullable(target);
    }

    /** See {@link #comment(String)}. */
    public Optional<String> comment() {
        return Optional.ofNullable(comment);
    }

    /** See {@link #ifCommit(String)}. */
    public Optional<String> ifCommit() {
        return Optional.ofNullable(ifCommit);
    }

    private void requireMerge(boolean given, String name) {
        if (given && !merge) {
            throw Checks.invalid(name + " goes only with merge");
        }
    }
}
