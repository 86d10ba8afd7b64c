package io.kanban.internal.workspace;

import io.kanban.Board;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.NumberedFiles;
import io.kanban.internal.process.WorktreeLink;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.MaintenanceInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
            String kept = worktree == null ? null : removeWorktree(taskId, worktree, marker.ready(), directory, dryRun);
            if (kept == null && !dryRun) {
                DirectoryTrees.remove(directory);
                Files.deleteIfExists(Workspaces.setupStamp(root, taskId));
                Files.deleteIfExists(MergeCheckout.recordOf(root, taskId).path());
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
            long taskId, WorkspaceMarker.Worktree worktree, boolean ready, Path directory, boolean dryRun)
            throws CannotStart, IOException, InterruptedException {
        Path repository = worktree.repository();
        if (!Files.isDirectory(repository)) {
            return Files.exists(directory) ? "its repository " + repository + " is gone" : null;
        }
        try (FileMutex lock = git.lock(repository)) {
            Optional<String> tip = git.commit(repository, worktree.ref());
            List<String> commits = new ArrayList<>(tip.stream().toList());
            TaskWorktree work = new TaskWorktree(git, directory, worktree);
            boolean checkedOut = ready && Files.exists(directory);
            if (checkedOut) {
                if (!work.isCheckedOut() || !work.uncommitted().isEmpty()) {
                    return "it has uncommitted changes";
                } else if (isLocked(directory)) {
                    return "it is locked (git worktree lock)";
                } else if (Submodules.holdOwnCommits(git, directory)) {
                    return "a submodule has commits that are not pushed";
                }
                git.commit(directory, "HEAD").ifPresent(commits::add);
            }
            MergeRow merge =
                    BoardInternals.of(board).reviewBackend().mergeRow(taskId).orElse(null);
            for (String commit : Set.copyOf(commits)) {
                if (!MergedWork.isMerged(work, commit, merge)) {
                    return "its commits are not merged (branch " + worktree.branch() + ")";
                }
            }
            if (dryRun) {
                return null;
            }
            if (checkedOut) {
                DirectoryTrees.openUp(directory);
                // Git refuses any worktree with submodules unless it is forced. Otherwise it checks once more.
                git.must(
                        repository,
                        "worktree",
                        "remove",
                        Submodules.areIn(directory) ? "--force" : "--no-force",
                        directory.toString());
            } else {
                OldWorkspace.removeCheckout(git, repository, directory);
            }
            OldWorkspace.removeCheckout(git, repository, MergeCheckout.directoryOf(root, taskId));
            git.ask(repository, "update-ref", "-d", worktree.reviewedRef());
            if (tip.isPresent()) {
                // This fails if someone has the branch checked out, and then the branch should stay.
                git.ask(repository, "branch", "-D", worktree.branch());
            }
            return null;
        }
    }

    /** Git refuses to remove a worktree that a person has locked. */
    private static boolean isLocked(Path directory) throws IOException {
        return WorktreeLink.of(directory)
                .filter(link -> Files.exists(link.gitDirectory().resolve("locked")))
                .isPresent();
    }
}
