package io.kanban;

/** A task that a search found. */
public interface SearchHit {
    /** The task. */
    Task task();

    /** One line of plain text from around the match. */
    String snippet();
}
