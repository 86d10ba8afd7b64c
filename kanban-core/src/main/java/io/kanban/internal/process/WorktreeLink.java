package io.kanban.internal.process;

import io.kanban.internal.files.DraftFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The two files that tie a git worktree to its repository, as gitrepository-layout(5) describes them. They are written
 * here and not by {@code git worktree repair}, which in a copied project would follow them into the original.
 *
 * @param gitDirectory the worktree's folder inside the repository, which holds its HEAD and its index
 */
public record WorktreeLink(Path worktree, Path gitDirectory) {
    private static final String PREFIX = "gitdir: ";

    /** Empty if the directory has no {@code .git} file that names a folder. */
    public static Optional<WorktreeLink> of(Path worktree) throws IOException {
        return line(worktree.resolve(".git"))
                .filter(line -> line.startsWith(PREFIX))
                .map(line -> new WorktreeLink(
                        worktree,
                        worktree.resolve(line.substring(PREFIX.length())).normalize()));
    }

    /**
     * If this worktree is a copy, returns the original: another existing directory that the repository has on record.
     */
    public Optional<Path> otherOwner() throws IOException {
        Optional<Path> named =
                line(gitDirectory.resolve("gitdir")).map(gitDirectory::resolve).filter(Files::exists);
        return named.isEmpty() || Files.isSameFile(named.get().resolveSibling(""), worktree)
                ? Optional.empty()
                : Optional.of(named.get().resolveSibling(""));
    }

    /** Makes the worktree and the repository name each other. */
    public void write() throws IOException {
        Path gitFile = worktree.toRealPath().resolve(".git");
        if (Files.isDirectory(gitDirectory)) {
            replace(gitDirectory.resolve("gitdir"), gitFile.toString());
        }
        replace(gitFile, PREFIX + gitDirectory);
    }

    private static Optional<String> line(Path file) throws IOException {
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                ? Optional.of(Files.readString(file).stripTrailing())
                : Optional.empty();
    }

    /**
     * Replaces the file instead of writing into it, because {@code cp -al} hard-links a copy's files to the original's.
     */
    private static void replace(Path file, String line) throws IOException {
        if (!line(file).equals(Optional.of(line))) {
            try (DraftFile draft = DraftFile.ofThisProcess(file)) {
                draft.write(line + "\n", false).publish();
            }
        }
    }
}
