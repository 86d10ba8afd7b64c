package io.kanban.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * A change that a caller made in a transaction of its own, and that the board has still to take in. The caller's
 * transaction may stay open for long, so it must not lock what others need: counters, event ids, a parent or a waiting
 * task. It leaves this row instead, and the first call of the board after its commit does the rest.
 *
 * @param id 0 until it is stored
 * @param name a signal's name, or a completion's token
 * @param text a signal's payload, a completion's result, or a task's parents as JSON: each id, and whether it must succeed
 */
public record Arrival(
        long id,
        long taskId,
        String kind,
        String actor,
        @Nullable String name,
        @Nullable String text) {
    public static final String TASK = "task";
    public static final String SIGNAL = "signal";
    public static final String COMPLETION = "completion";

    /** The format that added the table. */
    public static final int FORMAT = 2;
}
