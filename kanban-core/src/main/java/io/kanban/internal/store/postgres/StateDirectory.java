package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.OwnerOnly;
import io.kanban.internal.model.Variables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * The local directory that holds one PostgreSQL board's lock, logs and workspaces. It has a random id, and that id is
 * what the board means by a "host".
 */
record StateDirectory(Path path, String hostId) {
    private static final String ID_FILE = "host-id";

    static StateDirectory open(String boardId, Map<String, String> environment) {
        Path path = Variables.find(environment, "KANBAN_STATE_DIR")
                .map(Path::of)
                .orElseGet(() -> stateHome(environment).resolve("kanban").resolve(boardId))
                .toAbsolutePath();
        try {
            List<String> ids = idsIn(path, boardId);
            if (!ids.get(1).equals(boardId)) {
                // Logs and run state are named by task id, so two boards cannot share them.
                path = path.resolve("boards").resolve(boardId);
                ids = idsIn(path, boardId);
            }
            return new StateDirectory(path, ids.get(0));
        } catch (IOException unusable) {
            // A library worker in a read-only container needs no directory. A dispatcher fails on its lock there.
            LoggerFactory.getLogger(StateDirectory.class).debug("{} cannot be used", path, unusable);
            return new StateDirectory(path, newId());
        }
    }

    private static Path stateHome(Map<String, String> environment) {
        String home = Variables.find(environment, "HOME").orElse(System.getProperty("user.home"));
        return Variables.find(environment, "XDG_STATE_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(Path.of(home, ".local", "state"));
    }

    /** The host's id, then the board's. */
    private static List<String> idsIn(Path directory, String boardId) throws IOException {
        Path file = directory.resolve(ID_FILE);
        if (!Files.exists(file)) {
            create(directory, file, newId() + " " + boardId + "\n");
        }
        String text = new String(Files.readAllBytes(file), StandardCharsets.US_ASCII).strip();
        if (!text.matches("\\w+ \\w+")) {
            throw new BoardUnusableException(
                    "unusable",
                    file + " does not hold a host's id",
                    "Stop this host's dispatcher and its workers, then remove the file.");
        }
        return List.of(text.split(" ", -1));
    }

    private static void create(Path directory, Path file, String text) throws IOException {
        Files.createDirectories(directory, OwnerOnly.DIRECTORY);
        try (DraftFile draft = DraftFile.unique(file, ID_FILE)) {
            draft.write(text, true).publishIfAbsent();
        }
    }

    private static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }
}
