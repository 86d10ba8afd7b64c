package io.kanban.internal.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts I/O errors into words. The JDK's message for the commonest ones is the bare path, with no cause. */
public final class FileErrors {
    private FileErrors() {}

    /** The cause alone, for a message that already names the file. */
    public static String reason(IOException error) {
        if (error instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (error instanceof AccessDeniedException) {
            return "permission denied";
        } else if (error instanceof FileAlreadyExistsException) {
            return "it already exists";
        } else if (error instanceof NotDirectoryException) {
            return "not a directory";
        } else if (error instanceof DirectoryNotEmptyException) {
            return "directory not empty";
        }
        String reason = error instanceof FileSystemException named ? named.getReason() : error.getMessage();
        return reason == null ? error.getClass().getSimpleName() : reason;
    }

    /** The file and the cause, as in "/a/b: permission denied". */
    public static String describe(IOException error) {
        if (error instanceof FileAlreadyExistsException) {
            return error.getMessage() + " is in the way";
        }
        return error instanceof FileSystemException named && named.getReason() == null
                ? error.getMessage() + ": " + reason(error)
                : String.valueOf(error.getMessage());
    }
}
