package io.kanban;

/** Care of the store. */
public interface Maintenance {}
