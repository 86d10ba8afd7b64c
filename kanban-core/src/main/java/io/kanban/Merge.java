package io.kanban;

import java.time.Instant;
import java.util.Optional;

/** An approval to merge a task's work, and what became of it. */
public interface Merge {
    /** The task's id. */
    long taskId();

    /** {@code queued}, {@code merging}, {@code blocked}, {@code merged}, {@code sent_back} or {@code withdrawn}. */
    String state();

    /** The branch to merge into. */
    String target();

    /** The commit that was approved. */
    String commit();

    /** Whether the work lands as one ordinary commit. */
    boolean squash();

    /** When it was approved. */
    Instant approvedAt();

    /** The target's commit once the work was in it. */
    Optional<String> landed();
}
