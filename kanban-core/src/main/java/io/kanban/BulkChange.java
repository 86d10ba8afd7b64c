package io.kanban;

import java.util.stream.LongStream;

/** What a change to all of a query's matches did. */
public interface BulkChange {
    /** How many tasks it changed. Those that only followed from them, such as skipped children, are not counted. */
    long changed();

    /** The ids of those tasks, lowest first. */
    LongStream ids();

    /** How many matches it was meant for but had to leave as they were, such as running tasks in an edit. */
    long refused();
}
