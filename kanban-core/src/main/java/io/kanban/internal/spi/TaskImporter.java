package io.kanban.internal.spi;

/** Creates many tasks in one transaction, in bounded memory. */
public interface TaskImporter {
    /**
     * Imports every row or none. A row whose key exists is left alone. An error names the row's place.
     *
     * @param rows iterated more than once, while the write lock is held: it must give the same rows each time, and read
     *     nothing that can stall, so spool and check the input first
     * @param dryRun whether to roll back at the end
     */
    Summary importRows(Iterable<ImportRow> rows, boolean dryRun);

    /**
     * What an import did.
     *
     * @param existing rows whose key was on the board
     * @param differing those of them whose definition is not the board's
     */
    record Summary(long created, long existing, long differing) {}
}
