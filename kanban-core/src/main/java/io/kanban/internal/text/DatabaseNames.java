package io.kanban.internal.text;

import io.kanban.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Refuses board names such as {@code jdbc:sqlite:x} or {@code :memory:}, which would otherwise create oddly named
 * directories.
 */
public final class DatabaseNames {
    private static final List<String> PREFIXES = List.of("jdbc:", "sqlite:", "file:", ":memory:");

    private DatabaseNames() {}

    /** Returns the directory that the text names. One that exists is accepted, since it may hold a board already. */
    public static Path requireDirectory(String given, Path directory) {
        for (String prefix : PREFIXES) {
            if (given.startsWith(prefix) && !Files.isDirectory(directory)) {
                // Only the prefix is quoted, because the rest may hold a password.
                throw new InvalidInputException(
                        "invalid_input",
                        "a board is a directory or a postgresql:// URL, not " + prefix,
                        "Name a directory, such as .kanban or, for a test, a temporary one.");
            }
        }
        return directory;
    }
}
