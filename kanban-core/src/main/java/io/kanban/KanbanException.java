package io.kanban;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The root of every error that the library reports. */
public class KanbanException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String code;
    private final @Nullable String hint;

    /** An error with a stable code, a message that names the cause and, where there is one, a remedy. */
    public KanbanException(String code, String message, @Nullable String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.hint = hint;
    }

    /** A stable snake_case name for the kind of error. Later releases add codes. */
    public String code() {
        return code;
    }

    /** What to do next. */
    public Optional<String> hint() {
        return Optional.ofNullable(hint);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
