package io.kanban.internal.model;

/** A dependency: the child waits for the parent to be done if {@code mustSucceed}, else to be final. */
public record Edge(long parent, long child, boolean mustSucceed) {}
