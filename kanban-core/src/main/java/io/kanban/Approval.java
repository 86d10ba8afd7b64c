package io.kanban;

import io.kanban.internal.text.Checks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How tasks are approved. It is immutable: each method that takes a value returns a changed copy. */
public final class Approval {
    private final boolean merge;
    private final boolean squash;
    private final @Nullable String target;
    private final @Nullable String comment;

    private Approval(boolean merge, boolean squash, @Nullable String target, @Nullable String comment) {
        this.merge = merge;
        this.squash = squash;
        this.target = target;
        this.comment = comment;
    }

    /** The tasks are done at once, and their branches stay as they are. */
    public static Approval withoutMerge() {
        return new Approval(false, false, null, null);
    }

    /** The tasks join the merge queue, and each is done once a dispatcher has merged it. */
    public static Approval withMerge() {
        return new Approval(true, false, null, null);
    }

    /** Whether each task's work lands as one ordinary commit. It needs {@link #withMerge}. */
    public Approval squash(boolean squash) {
        requireMerge(squash, "squash");
        return new Approval(merge, squash, target, comment);
    }

    /** The branch to merge into; null for the one that the work started from. It needs {@link #withMerge}. */
    public Approval into(@Nullable String branch) {
        requireMerge(branch != null, "into");
        return new Approval(merge, squash, branch == null ? null : Checks.name("into", branch), comment);
    }

    /** A comment to add to each task. */
    public Approval comment(@Nullable String text) {
        return new Approval(merge, squash, target, text == null ? null : Checks.someText("comment", text));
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

    private void requireMerge(boolean given, String name) {
        if (given && !merge) {
            throw Checks.invalid(name + " goes only with merge");
        }
    }
}
