package io.kanban.internal.maintenance.relocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Guesses where a project used to be, for a board that has no {@link BoardPlace} because only release 1 has opened it.
 * Commands look for {@code .kanban} in the current directory and above it, so the directories that tasks were created
 * from were normally inside the project.
 */
final class FormerProject {
    private FormerProject() {}

    /**
     * Empty if nothing shows that the project has moved.
     *
     * @param directories the board's stored directories, resolved, the oldest first
     * @param holdsThisBoard whether a folder has a {@code .kanban} with this board's id
     */
    static Optional<Path> of(Path project, List<Path> directories, Predicate<Path> holdsThisBoard) throws IOException {
        // What was stored after the first use in this place says nothing about an earlier one.
        List<Path> earlier =
                directories.stream().takeWhile(one -> !one.startsWith(project)).toList();
        for (Path directory : earlier) {
            for (Path above = directory; above != null; above = above.getParent()) {
                if (holdsThisBoard.test(above)) {
                    return Optional.of(above);
                }
            }
        }
        for (Path directory : earlier) {
            Path former = bestFit(directory, project);
            // A task that was created with --board, from a directory that is gone, must not run in the project instead.
            if (former != null && (!former.equals(directory) || looksMoved(former, project, earlier))) {
                return Optional.of(former);
            }
        }
        return Optional.empty();
    }

    /** The highest missing folder around the directory whose place the project could have taken. */
    private static @Nullable Path bestFit(Path directory, Path project) {
        Path best = null;
        for (Path above = directory; above != null && Files.notExists(above); above = above.getParent()) {
            if (Files.isDirectory(project.resolve(above.relativize(directory)))) {
                best = above;
            }
        }
        return best;
    }

    private static boolean looksMoved(Path former, Path project, List<Path> earlier) throws IOException {
        // Renaming or unpacking a folder sets its change time, and leaves its modification time.
        FileTime changed = (FileTime) Files.getAttribute(project, "unix:ctime");
        return Objects.equals(former.getParent(), project.getParent())
                || Objects.equals(former.getFileName(), project.getFileName())
                || changed.compareTo(Files.getLastModifiedTime(project)) > 0
                || earlier.stream()
                        .filter(other -> other.startsWith(former) && !other.equals(former))
                        .anyMatch(other -> Files.isDirectory(project.resolve(former.relativize(other))));
    }
}
