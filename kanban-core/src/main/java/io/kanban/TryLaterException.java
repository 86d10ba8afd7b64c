package io.kanban;

import org.jspecify.annotations.Nullable;

/** Nothing was changed, and a later try may work: the board is busy, the disk is full or the server is unreachable. */
public final class TryLaterException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public TryLaterException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public TryLaterException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
