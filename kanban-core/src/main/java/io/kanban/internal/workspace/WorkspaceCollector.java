package io.kanban.internal.workspace;

import io.kanban.Board;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.NumberedFiles;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.MaintenanceInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Removes the workspaces of tasks that ended long ago, if kanban made them and they hold no unmerged work. */
public final class WorkspaceCollector {

    private final Board board;
    private final Path root;
    private final Git git;

    /**
     * A workspace that is old enough to go.
     *
     * @param keptBecause null if it was removed, or in a dry run would be
     */
    public record Verdict(long taskId, Path path, @Nullable String keptBecause) {}

    /** A collector that runs git with these variables. */
    public WorkspaceCollector(Board board, Map<String, String> environment) {
        this.board = board;
        this.root = BoardInternals.of(board).boardLocation().workspaces();
        this.git = new Git(environment, root, Thread::sleep);
    }

    /** Call it before {@link io.kanban.Maintenance#gc}, which keeps a task for as long as it has a workspace. */
    public List<Verdict> collect(Duration olderThan, boolean dryRun) throws IOException, InterruptedException {
        return collect(olderThan, dryRun, () -> id -> false);
    }

    /** The same, passing over the tasks that {@code spared} gives. It is asked only if there is a workspace. */
    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    public List<Verdict> collect(Duration olderThan, boolean dryRun, Supplier<LongPredicate> spared)
            throws IOException, InterruptedException {
        Instant cutoff = BoardInternals.of(board).now().minus(olderThan);
        List<Verdict> verdicts = new ArrayList<>();
        List<Long> ids = new ArrayList<>(NumberedFiles.in(root, WorkspaceMarker.SUFFIX));
        if (!ids.isEmpty()) {
            ids.removeIf(spared.get()::test);
        }
        Map<Long, Long> startedIn = ids.isEmpty() ? Map.of() : startedIn();
        for (long taskId : ids) {
            try (FileMutex lock = FileMutex.lock(root, Workspaces.COLLECTION_LOCK, git.pause())) {
                Optional<WorkspaceMarker> marker = WorkspaceMarker.read(root, taskId);
                if (marker.isPresent() && isCollectable(taskId, cutoff)) {
                    Path directory = root.resolve(Long.toString(taskId));
                    Long user = startedIn.get(taskId);
                    verdicts.add(new Verdict(
                            taskId,
                            directory,
                            user != null
                                    ? "task " + user + " is still to start in it"
                                    : remove(taskId, marker.get(), directory, dryRun)));
                }
            }
        }
        return verdicts;
    }

    /** For each workspace in which an unfinished task would start, one such task. */
    private Map<Long, Long> startedIn() throws IOException {
        Map<Long, Long> users = new HashMap<>();
        List<String> spellings = List.of(root + "/", root.toRealPath() + "/");
        MaintenanceInternals.of(board).startDirectories().forEach((directory, task) -> {
            for (String prefix : spellings) {
                String name = directory.startsWith(prefix)
                        ? directory.substring(prefix.length()).split("/", 2)[0]
                        : "";
                if (name.matches("\\d{1,18}")) {
                    users.put(Long.parseLong(name), task);
                }
            }
        });
        return users;
    }

    /** A workspace whose task is not on the board stays: after a restore, it may be all that is left of that work. */
    private boolean isCollectable(long taskId, Instant cutoff) {
        Tasks tasks = board.tasks();
        return tasks.find(Long.toString(taskId))
                        .filter(task -> task.status().isFinal())
                        .flatMap(Task::finishedAt)
                        .filter(finished -> !finished.isAfter(cutoff))
                        .isPresent()
                && tasks.runs(taskId).stream().noneMatch(Run::holding)
                && tasks.children(taskId).stream()
                        .allMatch(child -> tasks.get(child).status().isFinal());
    }

    private @Nullable String remove(long taskId, WorkspaceMarker marker, Path directory, boolean dryRun)
            throws InterruptedException {
        if (Files.isSymbolicLink(directory)) {
            return "it was replaced by a symbolic link";
        }
        try {
            DirectoryTrees.refuseMounts(directory);
            WorkspaceMarker.Worktree worktree = marker.worktree();
            String kept = worktree == null ? null : removeWorktree(worktree, marker.ready(), directory, dryRun);
            if (kept == null && !dryRun) {
                DirectoryTrees.remove(directory);
                Files.delete(WorkspaceMarker.file(root, taskId).path());
            }
            return kept;
        } catch (CannotStart failed) {
            return String.valueOf(failed.getMessage());
        } catch (IOException failed) {
            return FileErrors.describe(failed);
        }
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private @Nullable String removeWorktree(
            WorkspaceMarker.Worktree worktree, boolean ready, Path directory, boolean dryRun)
            throws CannotStart, IOException, InterruptedException {
        Path repository = worktree.repository();
        if (!Files.isDirectory(repository)) {
            return Files.exists(directory) ? "its repository " + repository + " is gone" : null;
        }
        try (FileMutex lock = git.lock(repository)) {
            Optional<String> tip = git.commit(repository, worktree.ref());
            List<String> commits = new ArrayList<>(tip.stream().toList());
            boolean checkedOut = ready && Files.exists(directory);
            if (checkedOut) {
                if (isDirty(directory)) {
                    return "it has uncommitted changes";
                }
                git.commit(directory, "HEAD").ifPresent(commits::add);
            }
            for (String commit : commits) {
                if (!isMerged(commit, worktree)) {
                    return "its commits are not merged (branch " + worktree.branch() + ")";
                }
            }
            if (dryRun) {
                return null;
            }
            if (checkedOut) {
                DirectoryTrees.openUp(directory);
                // Without --force, so that git too refuses a worktree that is dirty or locked.
                git.must(repository, "worktree", "remove", directory.toString());
            } else {
                DirectoryTrees.remove(directory);
                git.ask(repository, "worktree", "remove", "--force", "--force", directory.toString());
            }
            if (tip.isPresent()) {
                // This fails if someone has the branch checked out, and then the branch should stay.
                git.ask(repository, "branch", "-D", worktree.branch());
            }
            return null;
        }
    }

    private boolean isDirty(Path directory) throws CannotStart, IOException, InterruptedException {
        // Without its .git file, git would answer for whatever repository the board lies in.
        return !Files.isRegularFile(directory.resolve(".git"), LinkOption.NOFOLLOW_LINKS)
                || !git.must(
                                directory,
                                "--no-optional-locks",
                                "status",
                                "--porcelain",
                                "--untracked-files=normal",
                                "--ignore-submodules=none")
                        .isEmpty();
    }

    /** Whether a branch that is no task's, a remote branch or a tag has the commit. */
    private boolean isMerged(String commit, WorkspaceMarker.Worktree worktree)
            throws CannotStart, IOException, InterruptedException {
        String ours = "--exclude=" + Workspaces.BRANCH_PREFIX + "*";
        String pushed = "--exclude=*/" + Workspaces.BRANCH_PREFIX + "*";
        return git.must(
                        worktree.repository(),
                        "rev-list",
                        "-1",
                        commit,
                        "--not",
                        ours,
                        "--branches",
                        pushed,
                        "--remotes",
                        "--tags",
                        "--")
                .isEmpty();
    }
}
