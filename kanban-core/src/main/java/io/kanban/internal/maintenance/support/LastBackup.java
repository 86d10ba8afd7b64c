package io.kanban.internal.maintenance.support;

import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** The time and place of a board's last complete backup, which {@code doctor} shows. */
public record LastBackup(Instant takenAt, Path file) {
    public static Optional<LastBackup> read(BoardFiles files) {
        try {
            String[] lines = Files.readString(path(files)).split("\n", 2);
            return lines.length < 2
                    ? Optional.empty()
                    : Optional.of(new LastBackup(Instant.ofEpochMilli(Long.parseLong(lines[0])), Path.of(lines[1])));
        } catch (IOException | IllegalArgumentException none) {
            return Optional.empty();
        }
    }

    public void write(BoardFiles files) throws IOException {
        FileOperations.writeDurably(
                path(files), (takenAt.toEpochMilli() + "\n" + file).getBytes(StandardCharsets.UTF_8));
    }

    private static Path path(BoardFiles files) {
        return files.boardLocation().backups().resolve("last-good");
    }
}
