package io.kanban.internal.store.sqlite.files;

/**
 * Thrown when one of our own checks, rather than SQLite, finds the board damaged. Callers never see it: the store turns
 * it into the library's exception for a damaged board.
 */
public final class DetectedDamage extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DetectedDamage(String reason) {
        super(reason);
    }
}
