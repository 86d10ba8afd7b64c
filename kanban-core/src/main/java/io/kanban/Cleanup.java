package io.kanban;

import java.util.List;
import java.util.Map;

/** What {@link Maintenance#gc} removed, or would remove. */
public interface Cleanup {
    /** How many tasks. */
    long tasks();

    /** How many runs. */
    long runs();

    /** How many events. */
    long events();

    /** The bytes of logs and attachments. */
    long fileBytes();

    /** By how much the database file shrank; 0 in a preview, and on PostgreSQL. */
    long databaseBytes();

    /**
     * False if pieces of the removed text may still be in the database's files: on PostgreSQL, and where the board is
     * too large or too busy to be rewritten at once. {@link Maintenance#compact} then removes them.
     */
    boolean scrubbed();

    /** The tasks that were old enough but were kept, by id, each with the reason. */
    Map<Long, String> kept();

    /** What could not be finished, and is left for the next time. */
    List<String> warnings();
}
