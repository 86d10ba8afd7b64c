package io.kanban;

import java.time.Instant;

/** A note on a task. */
public interface Comment {
    /** Unique on the board. */
    long id();

    /** The task. */
    long taskId();

    /** Who wrote it. */
    String author();

    /** What it says. */
    String text();

    /** When it was written. */
    Instant createdAt();
}
