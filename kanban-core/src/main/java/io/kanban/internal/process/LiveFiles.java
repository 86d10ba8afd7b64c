package io.kanban.internal.process;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * The databases and lock files in a board's directory. Closing a descriptor of one drops every lock that this process
 * holds on it, so a file that may be a link is compared with them before it is opened.
 */
public final class LiveFiles {
    private LiveFiles() {}

    /** Whether the path leads to one of them. Comparing files stats them and opens nothing. */
    public static boolean include(Path stateDirectory, Path path) throws IOException {
        if (!Files.isRegularFile(path) || !Files.isDirectory(stateDirectory)) {
            return false;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(stateDirectory, "{*.db,*.db-*,*.lock}")) {
            for (Path entry : entries) {
                if (isSame(entry, path)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Returns the path, or throws if it leads to one of them. */
    public static Path requireOther(Path stateDirectory, Path path) throws IOException {
        if (include(stateDirectory, path)) {
            throw new FileSystemException(path.toString(), null, "it is a link to one of the board's own files");
        }
        return path;
    }

    private static boolean isSame(Path entry, Path path) throws IOException {
        try {
            return Files.isSameFile(entry, path);
        } catch (NoSuchFileException removedMeanwhile) {
            return false;
        }
    }
}
