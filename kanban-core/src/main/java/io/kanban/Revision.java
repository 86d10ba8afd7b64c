package io.kanban;

import java.util.List;
import java.util.Optional;

/** What a task's worktree held when it was read. Its commits let a diff and a verdict name the same work. */
public interface Revision {
    /** The commit from which the worktree started. */
    String base();

    /** The worktree's last commit, which is what a merge would land. */
    String commit();

    /**
     * A commit that also has what is uncommitted or untracked. If there is nothing of the kind, it is {@link #commit}.
     * Otherwise it is on no branch, and is the same for as long as the files are.
     */
    String snapshot();

    /** The first ten paths that are uncommitted or untracked, and then a count of the rest. */
    List<String> uncommitted();

    /** The branch that a merge goes into by default. Empty if the work did not start from one local branch. */
    Optional<String> target();

    /** The commit at the last approval to merge or request for changes. */
    Optional<String> reviewed();
}
