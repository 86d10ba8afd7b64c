package io.kanban.web;

import io.kanban.KanbanException;
import org.jspecify.annotations.Nullable;

/** A refusal that comes from HTTP and not from the board, so that it brings its own status. */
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
