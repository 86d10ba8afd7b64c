package io.kanban;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** A file stored with a task. */
public interface Attachment {
    /** The task. */
    long taskId();

    /** The file name, unique on the task. */
    String name();

    /** The length in bytes. */
    long size();

    /** The SHA-256 of the content, in hex. */
    String sha256();

    /** Who attached it. */
    String author();

    /** When it was attached. */
    Instant createdAt();

    /** Where a file board keeps the content; empty on PostgreSQL. Do not change the file. */
    Optional<Path> path();
}
