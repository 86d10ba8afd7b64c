package io.kanban.internal.engine.context;

import io.kanban.ConflictException;

/** Rolls back a write that needs a later format, so that the {@link Engine} can upgrade the board and run it again. */
final class FormatNeeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int format;
    private final String purpose;

    FormatNeeded(int format, String purpose) {
        this.format = format;
        this.purpose = purpose;
    }

    String purpose() {
        return purpose;
    }

    /** The error for a caller on whose behalf the board is not upgraded. */
    ConflictException refusal() {
        return new ConflictException(
                "upgrade_needed", "the board needs format " + format + " for " + purpose, "Run `kanban upgrade`.");
    }
}
