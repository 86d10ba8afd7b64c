package io.kanban.web;

import io.kanban.KanbanException;
import org.jspecify.annotations.Nullable;

/**
 * An error in the HTTP request itself, such as a body that is too large. Unlike the board's errors, it carries its own
 * status code.
 */
final class HttpError extends KanbanException {
    private static final long serialVersionUID = 1L;

    private final int status;

    HttpError(int status, String code, String message, @Nullable String hint) {
        super(code, message, hint, null);
        this.status = status;
    }

    int status() {
        return status;
    }
}
