package io.kanban;

import org.jspecify.annotations.Nullable;

/** The board is damaged, and takes no writes until it is repaired. */
public final class BoardDamagedException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public BoardDamagedException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public BoardDamagedException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
