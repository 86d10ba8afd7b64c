package io.kanban;

import org.jspecify.annotations.Nullable;

/** A value is not acceptable. Nothing was changed. */
public final class InvalidInputException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public InvalidInputException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public InvalidInputException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
