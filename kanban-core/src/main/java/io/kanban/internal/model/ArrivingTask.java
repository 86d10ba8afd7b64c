package io.kanban.internal.model;

/**
 * A task without parents that a caller has created in a transaction of its own, and that has no row in {@code tasks}
 * yet. Its id and its key are settled. Like an {@link Arrival}, it is taken in by the first call after the commit.
 */
public record ArrivingTask(long id, long createdAt, String actor, Definition definition) {}
