package io.kanban.internal.maintenance.relocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A folder that was moved or copied. Both are real paths. */
record FolderMove(Path from, Path to) {
    /** Where a path leads after the first of these moves that concerns it. */
    static Path follow(List<FolderMove> moves, Path path) {
        return moves.stream()
                .flatMap(move -> move.follow(path).stream())
                .findFirst()
                .orElse(path);
    }

    /** Resolves the links in the part of an absolute path that still exists. */
    static Path resolved(Path path) {
        Path existing = path;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        try {
            return existing.equals(path)
                    ? path.toRealPath()
                    : existing.toRealPath()
                            .resolve(path.subpath(existing.getNameCount(), path.getNameCount()))
                            .normalize();
        } catch (IOException unreachable) {
            return path.normalize();
        }
    }

    private Optional<Path> follow(Path path) {
        for (Path spelling : List.of(path.normalize(), resolved(path))) {
            // After a move into a subfolder of itself, what is in the new place is also in the old one.
            if (spelling.startsWith(from) && !(to.startsWith(from) && spelling.startsWith(to))) {
                return Optional.of(to.resolve(from.relativize(spelling)));
            }
        }
        // A path such as project/../data leads outside the folder, but only while the folder is there.
        return path.startsWith(from) ? Optional.of(path.normalize()) : Optional.empty();
    }
}
