package io.kanban;

import java.util.Optional;

/** The directory that a dispatcher has made for a task. */
public interface Workspace {
    /** Its absolute path, on the host that ran the task. */
    String path();

    /** A worktree's branch. */
    Optional<String> branch();

    /** The commit from which a worktree started. */
    Optional<String> base();
}
