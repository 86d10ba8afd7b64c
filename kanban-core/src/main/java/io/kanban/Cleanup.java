package io.kanban;

import java.util.List;
import java.util.Map;

/** What {@link Maintenance#gc} or {@link Maintenance#fullGc} removed, or would remove. */
public interface Cleanup {
    /** How many tasks. */
    long tasks();

    /** How many runs. */
    long runs();

    /** How many events. */
    long events();

    /** How many workspaces. Only {@link Maintenance#fullGc} removes any. */
    default long workspaces() {
        return 0;
    }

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
