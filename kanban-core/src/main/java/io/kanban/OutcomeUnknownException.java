package io.kanban;

import org.jspecify.annotations.Nullable;

/** The write may have happened. Look before repeating it, or repeat it with a key. */
public final class OutcomeUnknownException extends KanbanException {
    private static final long serialVersionUID = 1L;

    /** An error with a stable code, a message that names the cause, and a remedy. */
    public OutcomeUnknownException(String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
    }

    /** The same, with the error underneath. */
    public OutcomeUnknownException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }
}
