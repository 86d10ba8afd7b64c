package io.kanban.format.hermes;

import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the files that a Hermes board's attachments name. */
final class HermesFiles {
    private static final String FOLDER = "attachments";

    private HermesFiles() {}

    /**
     * The attachment's bytes; empty if they are missing or past the limit. The database may be a stranger's, so a path
     * in it counts only if it leads into an attachments folder under the database's own directory.
     */
    static Optional<byte[]> content(Path directory, HermesRecord attachment, Predicate<Path> forbidden)
            throws IOException {
        String stored = Objects.requireNonNullElse(attachment.text("stored_path"), "");
        // A board that was moved still holds the absolute paths of its old home.
        String moved = FOLDER + "/" + attachment.text("task_id") + "/" + baseName(stored);
        for (String candidate : List.of(stored, moved, "kanban/" + moved)) {
            Optional<Path> file = inside(directory, candidate).filter(forbidden.negate());
            if (file.isPresent() && Files.size(file.get()) <= Checks.MAX_ATTACHMENT_BYTES) {
                return Optional.of(Files.readAllBytes(file.get()));
            }
        }
        return Optional.empty();
    }

    static String baseName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    private static Optional<Path> inside(Path directory, String candidate) {
        try {
            Path file = directory.resolve(candidate).toRealPath();
            boolean allowed = file.startsWith(directory.resolve(FOLDER))
                    || file.startsWith(directory.resolve("kanban").resolve(FOLDER));
            return allowed && Files.isRegularFile(file) && Files.isReadable(file)
                    ? Optional.of(file)
                    : Optional.empty();
        } catch (IOException | InvalidPathException missing) {
            return Optional.empty();
        }
    }
}
