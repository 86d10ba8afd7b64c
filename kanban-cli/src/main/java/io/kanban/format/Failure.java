package io.kanban.format;

import io.kanban.KanbanException;
import io.kanban.internal.files.FileErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/** An error as its user sees it. */
public record Failure(
        int exit, String code, String message, @Nullable String hint) {
    public static Failure of(Throwable error) {
        if (error instanceof KanbanException known) {
            return new Failure(
                    ExitCode.of(known),
                    known.code(),
                    known.getMessage(),
                    known.hint().orElse(null));
        }
        Throwable cause = error instanceof UncheckedIOException unchecked ? unchecked.getCause() : error;
        if (cause instanceof IOException io) {
            String file =
                    io instanceof FileSystemException named && named.getFile() != null ? named.getFile() + ": " : "";
            return new Failure(ExitCode.UNUSABLE, "io_error", file + FileErrors.reason(io), null);
        }
        if (error instanceof InterruptedException) {
            return new Failure(ExitCode.TRY_LATER, "interrupted", "the command was interrupted", null);
        }
        return new Failure(
                ExitCode.BUG,
                "internal",
                "internal error: " + error,
                "This is a bug in kanban. --verbose shows where it happened.");
    }
}
