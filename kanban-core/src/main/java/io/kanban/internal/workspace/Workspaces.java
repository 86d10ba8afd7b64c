package io.kanban.internal.workspace;

import io.kanban.Board;
import io.kanban.Task;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.WorktreeLink;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a task's workspace at its first attempt. Later attempts find it as the last one left it. */
public final class Workspaces {
    static final String BRANCH_PREFIX = "kanban-task-";
    /** {@link WorkspaceCollector} holds this from checking a task until its workspace is removed. */
    static final String COLLECTION_LOCK = ".lock";

    private static final String WORKTREE = "worktree";

    private final Board board;
    private final Path root;

    public Workspaces(Board board) {
        this.board = board;
        this.root = BoardInternals.of(board).boardLocation().workspaces();
    }

    /**
     * Returns the workspace of a task that this dispatcher has claimed.
     *
     * @param origin a directory in the repository, for a worktree
     * @param environment for git
     */
    public Path prepare(Task task, Path origin, Map<String, String> environment, Pause pause)
            throws CannotStart, IOException, InterruptedException {
        root.toFile().mkdir();
        // Wait for any gc that began before the claim. One that begins later sees that the task is running.
        FileMutex.lock(root, COLLECTION_LOCK, pause).close();
        Git git = new Git(environment, root, pause);
        Path directory = directoryOf(task);
        WorkspaceMarker marker = WorkspaceMarker.read(root, task.id()).orElse(null);
        if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)
                && (marker == null || !Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS))) {
            throw CannotStart.ever(directory + " is in the way: kanban did not make it");
        }
        WorkspaceMarker.Order order = new WorkspaceMarker.Order(
                task.workspace().orElse(WORKTREE),
                Definition.of(task.definition()).workspace != null,
                BoardInternals.of(board).reviewBackend().freshRetries(task.id()));
        if (marker != null && isOutdated(marker, order)) {
            OldWorkspace.setAside(git, root, task.id(), marker)
                    .ifPresent(note -> board.tasks().comment(task.id(), note));
            marker = null;
        }
        if (marker == null || !marker.ready() || Files.notExists(directory)) {
            make(task, marker == null ? null : marker.worktree(), marker == null ? order : marker.order(), origin, git);
        } else if (marker.worktree() != null) {
            reconnect(task, marker.worktree(), marker.order(), directory, git);
        }
        return directory;
    }

    private Path directoryOf(Task task) {
        return root.resolve(Long.toString(task.id()));
    }

    /** The words to put before the worker's command, so that the set-up runs first. None if it has run already. */
    public List<String> setupPrefix(Task task) {
        Path stamp = setupStamp(root, task.id());
        if (task.setup().isEmpty() || (task.workspace().isPresent() && Files.exists(stamp))) {
            return List.of();
        }
        return GitScript.setup(task.setup().get(), task.workspace().isPresent() ? stamp.toString() : "");
    }

    /** The task's worktree as it is now; empty if it has none. */
    public Optional<WorktreeState> inspect(Task task, Map<String, String> environment, Pause pause)
            throws CannotStart, IOException, InterruptedException {
        Optional<TaskWorktree> worktree = TaskWorktree.find(new Git(environment, root, pause), root, task.id());
        return worktree.isEmpty()
                ? Optional.empty()
                : Optional.of(worktree.get().state());
    }

    /** A file that exists once the set-up has succeeded in the task's workspace. */
    static Path setupStamp(Path root, long taskId) {
        return root.resolve(taskId + ".setup");
    }

    /** A lane's new default does not take a started task's work away, unless it is another sort of workspace. */
    private static boolean isOutdated(WorkspaceMarker marker, WorkspaceMarker.Order now) {
        WorkspaceMarker.Order then = marker.order();
        boolean edited = !then.kind().isEmpty() && !then.kind().equals(now.kind()) && (then.own() || now.own());
        return edited
                || now.freshRetries() > then.freshRetries()
                || now.kind().startsWith(WORKTREE) != (marker.worktree() != null);
    }

    private void make(
            Task task, WorkspaceMarker.@Nullable Worktree known, WorkspaceMarker.Order order, Path origin, Git git)
            throws CannotStart, IOException, InterruptedException {
        Path directory = directoryOf(task);
        Files.deleteIfExists(setupStamp(root, task.id()));
        WorkspaceMarker.Worktree worktree = null;
        if (order.kind().equals("scratch") || (known == null && order.kind().isEmpty())) {
            new WorkspaceMarker(null, order, false).write(root, task.id());
            DirectoryTrees.remove(directory);
            Files.createDirectories(directory);
        } else {
            worktree = makeWorktree(task, known, order, origin, git);
            Submodules.checkOut(git, directory, worktree.repository());
        }
        CopiedFiles.copy(git, task.copy(), origin, directory, worktree == null ? null : worktree.repository());
        new WorkspaceMarker(worktree, order, true).write(root, task.id());
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private WorkspaceMarker.Worktree makeWorktree(
            Task task, WorkspaceMarker.@Nullable Worktree known, WorkspaceMarker.Order order, Path origin, Git git)
            throws CannotStart, IOException, InterruptedException {
        Path directory = directoryOf(task);
        Path repository = known != null ? known.repository() : repositoryOf(origin, git);
        WorkspaceMarker.Start start = known != null
                ? known.start()
                : new StartingPoint(board, git, task, repository, order.kind()).find(origin);
        try (FileMutex lock = git.lock(repository)) {
            WorkspaceMarker.Worktree worktree = known != null
                    ? known
                    : new WorkspaceMarker.Worktree(repository, freeBranch(task, repository, git), start);
            new WorkspaceMarker(worktree, order, false).write(root, task.id());
            if (known != null) {
                // Clear what an interrupted creation left, and git's record of a worktree that someone removed by hand.
                OldWorkspace.removeCheckout(git, repository, directory);
            }
            if (known == null || git.commit(repository, worktree.ref()).isEmpty()) {
                git.must(repository, "branch", "--no-track", worktree.branch(), worktree.base());
            }
            git.must(
                    repository,
                    "worktree",
                    "add",
                    "--quiet",
                    "--force",
                    "--force",
                    directory.toString(),
                    worktree.branch());
            return worktree;
        }
    }

    /**
     * Readies a prepared worktree for its worker. It gets the new commits of the tasks that it started from, or the task
     * gets a comment that says why not.
     */
    public void refresh(Task task, Map<String, String> environment, Pause pause)
            throws IOException, InterruptedException {
        WorkspaceMarker marker = WorkspaceMarker.read(root, task.id()).orElse(null);
        WorkspaceMarker.Worktree known = marker == null ? null : marker.worktree();
        if (marker == null || known == null) {
            return;
        }
        Git git = new Git(environment, root, pause);
        TaskWorktree worktree = new TaskWorktree(git, directoryOf(task), known);
        worktree.removeStaleLocks(() -> board.tasks().runs(task.id()).stream()
                .flatMap(run -> run.endedAt().stream())
                .max(Comparator.naturalOrder()));
        WorkspaceMarker.Start start = new StartingPoint(
                        board, git, task, known.repository(), marker.order().kind())
                .catchUp(worktree);
        if (!start.equals(known.start())) {
            WorkspaceMarker.Worktree moved = new WorkspaceMarker.Worktree(known.repository(), known.branch(), start);
            new WorkspaceMarker(moved, marker.order(), true).write(root, task.id());
        }
    }

    /** Makes sure that git, run in an existing worktree, works on this task's branch and on no other. */
    private void reconnect(
            Task task, WorkspaceMarker.Worktree known, WorkspaceMarker.Order order, Path directory, Git git)
            throws CannotStart, IOException, InterruptedException {
        if (Files.notExists(directory.resolve(".git"))) {
            throw CannotStart.ever(directory + " is no longer a git worktree: save what you need of it, and remove it");
        }
        Optional<WorktreeLink> link = WorktreeLink.of(directory);
        if (link.isPresent() && link.get().otherOwner().isPresent()) {
            separateCopy(task, known, order, directory, git);
        } else if (link.isPresent()) {
            link.get().write();
        }
    }

    /**
     * A worktree that was copied without its repository shares the original's branch and index. It gets its own, and
     * keeps its files. Git registers only an empty directory, so a stand-in is registered and then replaced.
     */
    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private void separateCopy(
            Task task, WorkspaceMarker.Worktree known, WorkspaceMarker.Order order, Path directory, Git git)
            throws CannotStart, IOException, InterruptedException {
        Path repository = known.repository();
        Path standIn = root.resolve("copy-of-" + task.id());
        try (FileMutex lock = git.lock(repository)) {
            String branch = freeBranch(task, repository, git);
            DirectoryTrees.remove(standIn);
            git.must(repository, "branch", "--no-track", branch, git.must(directory, "rev-parse", "HEAD"));
            git.must(repository, "worktree", "add", "--quiet", "--force", "--no-checkout", standIn.toString(), branch);
            git.must(standIn, "read-tree", "HEAD");
            new WorkspaceMarker(new WorkspaceMarker.Worktree(repository, branch, known.start()), order, true)
                    .write(root, task.id());
            new WorktreeLink(directory, WorktreeLink.of(standIn).orElseThrow().gitDirectory()).write();
            DirectoryTrees.remove(standIn);
        }
    }

    private static Path repositoryOf(Path origin, Git git) throws CannotStart, IOException, InterruptedException {
        Git.Answer answer = git.ask(origin, "rev-parse", "--git-common-dir");
        if (!answer.ok()) {
            throw CannotStart.ever("a worktree needs a git repository at " + origin + ": " + answer.err());
        }
        return origin.resolve(answer.out()).toRealPath();
    }

    /**
     * Picks a branch name that is not in use. Another board may have had a task with this id, and a branch called
     * {@code NAME/more} also blocks {@code NAME}.
     */
    private static String freeBranch(Task task, Path repository, Git git)
            throws CannotStart, IOException, InterruptedException {
        String branch = BRANCH_PREFIX + task.id();
        for (int next = 2;
                !git.must(repository, "for-each-ref", "--count=1", "refs/heads/" + branch)
                        .isEmpty();
                next++) {
            branch = BRANCH_PREFIX + task.id() + "-" + next;
        }
        return branch;
    }
}
