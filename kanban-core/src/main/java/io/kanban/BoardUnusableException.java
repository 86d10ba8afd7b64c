package io.kanban;

import org.jspecify.annotations.Nullable;

/** The board cannot be used here, and waiting will not help: no access, an unsafe file system or a newer format. */
public final class BoardUnusableException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public BoardUnusableException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public BoardUnusableException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
