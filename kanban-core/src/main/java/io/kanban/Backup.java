package io.kanban;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A verified copy of a board in one file. */
public interface Backup {
    /** The file. */
    Path file();

    /** Its length in bytes. */
    long size();

    /** The backup holds every write that was acknowledged before this time. */
    Instant takenAt();

    /** How many tasks it holds. */
    long tasks();

    /** How many attachments it holds. */
    long attachments();

    /** The attachments that it lacks because the board has lost their content, each as {@code TASK/NAME}. */
    List<String> missingAttachments();
}
