package io.kanban;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looking at what a task did in its git worktree, and giving the verdict. These methods run the {@code git} program. An
 * unknown id throws {@link NotFoundException}, and a task in the wrong state {@link ConflictException}.
 */
public interface Reviews {
    /** The task's workspace. Empty until a dispatcher has made one. */
    Optional<Workspace> workspace(long id);

    /** What the task's worktree holds now. It must be on this host. */
    Revision revision(long id);

    /**
     * Writes git's diff of the task's work, including what is uncommitted or untracked. The worktree must be on this
     * host. Nothing in it changes.
     */
    void diff(long id, DiffOptions options, OutputStream out) throws IOException;

    /** Accepts all of the tasks or none. Each is in review, or has a merge that is blocked. */
    List<Task> approve(List<Long> ids, Approval approval);

    /**
     * Sends a task back to run again, using no attempt. It is in review, or has a merge that is not running.
     *
     * @param places up to 20, each {@code FILE:LINE} or {@code FILE:FIRST-LAST} in the workspace. The comment that
     *     keeps the reason quotes those lines
     */
    Task requestChanges(long id, String reason, List<String> places);

    /**
     * The same, unless the work has changed since it was read.
     *
     * @param ifCommit the {@link Revision#commit} or {@link Revision#snapshot} that the reviewer saw; null for any
     */
    Task requestChanges(long id, String reason, List<String> places, @Nullable String ifCommit);

    /** The task's latest approval to merge. */
    Optional<Merge> merge(long id);

    /** The merges that are queued, running or blocked, in the order of their approval. */
    List<Merge> queue();
}
