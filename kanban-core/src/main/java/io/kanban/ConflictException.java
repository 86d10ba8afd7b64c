package io.kanban;

import org.jspecify.annotations.Nullable;

/**
 * The board's state does not allow the call: a wrong status, a cycle, a stale version or a held lock. Nothing was
 * changed.
 */
public class ConflictException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public ConflictException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public ConflictException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
