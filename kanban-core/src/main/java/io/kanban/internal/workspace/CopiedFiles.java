package io.kanban.internal.workspace;

import io.kanban.internal.process.CannotStart;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies a project's untracked files, such as {@code .env}, into a new workspace, and keeps git from committing them. */
final class CopiedFiles {
    private final Git git;
    private final Path project;
    private final Path workspace;
    private final List<Path> missing = new ArrayList<>();

    private CopiedFiles(Git git, Path project, Path workspace) {
        this.git = git;
        this.project = project;
        this.workspace = workspace;
    }

    /**
     * A file that the workspace already has is tracked, and stays as it is.
     *
     * @param repository null for a scratch directory
     */
    static void copy(Git git, List<String> paths, Path origin, Path workspace, @Nullable Path repository)
            throws CannotStart, IOException, InterruptedException {
        if (paths.isEmpty()) {
            return;
        }
        CopiedFiles files = new CopiedFiles(git, repository == null ? origin : git.top(origin), workspace);
        for (String path : paths) {
            Path source = files.project.resolve(path);
            if (!Files.exists(source)) {
                throw CannotStart.ever("cannot copy " + path + " into the workspace: " + source + " does not exist");
            }
            if (workspace.toRealPath().startsWith(source.toRealPath())) {
                throw CannotStart.ever("cannot copy " + path + " into the workspace, which lies inside it");
            }
            files.findMissing(Path.of(path));
        }
        if (repository != null) {
            files.exclude(repository);
        }
        for (Path path : files.missing) {
            files.copyOne(path);
        }
    }

    private void findMissing(Path path) throws CannotStart, IOException {
        for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
            if (Files.isSymbolicLink(workspace.resolve(parent))) {
                throw CannotStart.ever(
                        "cannot copy " + path + " into the workspace, where " + parent + " is a symbolic link");
            }
        }
        if (Files.notExists(workspace.resolve(path), LinkOption.NOFOLLOW_LINKS)) {
            missing.add(path);
        } else if (Files.isDirectory(workspace.resolve(path), LinkOption.NOFOLLOW_LINKS)
                && Files.isDirectory(project.resolve(path))) {
            try (Stream<Path> entries = Files.list(project.resolve(path))) {
                for (Path entry : entries.toList()) {
                    findMissing(project.relativize(entry));
                }
            }
        }
    }

    /** Git has no list of ignored files for one worktree, so the paths go in the one that the whole repository shares. */
    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private void exclude(Path repository) throws CannotStart, IOException, InterruptedException {
        Path file = repository.resolve("info/exclude");
        try (FileMutex lock = git.lock(repository)) {
            Set<String> patterns = new LinkedHashSet<>();
            missing.forEach(path -> patterns.add(
                    "/" + path.toString().replaceAll("[\\\\*?\\[ ]", "\\\\$0").replace('\n', '?')));
            if (Files.exists(file)) {
                new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                        .lines()
                        .forEach(patterns::remove);
            }
            if (!patterns.isEmpty()) {
                Files.createDirectories(repository.resolve("info"));
                Files.writeString(
                        file,
                        "\n# kanban copies these into worktrees.\n" + String.join("\n", patterns) + "\n",
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            }
        }
    }

    /** Another process copies, because opening a link to one of the board's files here would drop the board's locks. */
    private void copyOne(Path path) throws CannotStart, IOException, InterruptedException {
        Path copy = workspace.resolve(path);
        if (Files.notExists(copy, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(copy.resolveSibling(""));
            Git.Answer answer = git.run(
                    git.program(
                            List.of("cp", "-RHp", "--", project.resolve(path).toString(), copy.toString())),
                    null);
            if (!answer.ok()) {
                throw CannotStart.now("cannot copy " + path + " into the workspace: " + answer.err());
            }
        }
    }
}
