package io.kanban.format;

import io.kanban.KanbanException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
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
            return new Failure(ExitCode.UNUSABLE, "io_error", file + describe(io), null);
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

    /** The cause of a file error in words, without the file's name. */
    public static String describe(IOException error) {
        if (error instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (error instanceof AccessDeniedException) {
            return "permission denied";
        } else if (error instanceof FileAlreadyExistsException) {
            return "it already exists";
        } else if (error instanceof NotDirectoryException) {
            return "not a directory";
        }
        String reason = error instanceof FileSystemException named ? named.getReason() : error.getMessage();
        return reason == null ? error.getClass().getSimpleName() : reason;
    }
}
