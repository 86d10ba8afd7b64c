package io.kanban;

import org.jspecify.annotations.Nullable;

/** There is no such task, batch or board. */
public final class NotFoundException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public NotFoundException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public NotFoundException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
