package io.kanban.internal.workspace;

import io.kanban.Board;
import io.kanban.Task;
import io.kanban.internal.model.Definition;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.WorktreeLink;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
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
        Path directory = root.resolve(Long.toString(task.id()));
        Optional<WorkspaceMarker> marker = WorkspaceMarker.read(root, task.id());
        boolean exists = Files.exists(directory, LinkOption.NOFOLLOW_LINKS);
        boolean wantsWorktree = task.workspace().orElse("").startsWith(WORKTREE);
        if (exists && (marker.isEmpty() || !Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS))) {
            throw CannotStart.ever(directory + " is in the way: kanban did not make it");
        }
        WorkspaceMarker.Worktree known = marker.map(WorkspaceMarker::worktree).orElse(null);
        if (exists && marker.get().ready()) {
            if (wantsWorktree && known == null) {
                throw CannotStart.ever(
                        directory + " is the task's earlier scratch directory: remove it for a worktree");
            } else if (known != null) {
                reconnect(task, known, directory, new Git(environment, root, pause));
            }
        } else if (wantsWorktree) {
            makeWorktree(task, known, origin, directory, new Git(environment, root, pause));
        } else {
            new WorkspaceMarker(null, true).write(root, task.id());
            Files.createDirectories(directory);
        }
        return directory;
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private void makeWorktree(Task task, WorkspaceMarker.@Nullable Worktree known, Path origin, Path directory, Git git)
            throws CannotStart, IOException, InterruptedException {
        Path repository = known != null ? known.repository() : repositoryOf(origin, git);
        try (FileMutex lock = git.lock(repository)) {
            WorkspaceMarker.Worktree worktree = known != null
                    ? known
                    : new WorkspaceMarker.Worktree(
                            repository, freeBranch(task, repository, git), base(task, origin, git));
            new WorkspaceMarker(worktree, false).write(root, task.id());
            // Clear what an interrupted creation left, and git's record of a worktree that someone removed by hand.
            DirectoryTrees.remove(directory);
            if (known != null) {
                git.ask(repository, "worktree", "remove", "--force", "--force", directory.toString());
            }
            if (known == null || git.commit(repository, worktree.ref()).isEmpty()) {
                git.must(repository, "branch", "--no-track", worktree.branch(), worktree.base());
            }
            git.must(repository, "worktree", "add", "--quiet", "--force", directory.toString(), worktree.branch());
            new WorkspaceMarker(worktree, true).write(root, task.id());
        }
    }

    /** Makes sure that git, run in an existing worktree, works on this task's branch and on no other. */
    private void reconnect(Task task, WorkspaceMarker.Worktree known, Path directory, Git git)
            throws CannotStart, IOException, InterruptedException {
        if (Files.notExists(directory.resolve(".git"))) {
            throw CannotStart.ever(directory + " is no longer a git worktree: save what you need of it, and remove it");
        }
        Optional<WorktreeLink> link = WorktreeLink.of(directory);
        if (link.isPresent() && link.get().otherOwner().isPresent()) {
            separateCopy(task, known, directory, git);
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
    private void separateCopy(Task task, WorkspaceMarker.Worktree known, Path directory, Git git)
            throws CannotStart, IOException, InterruptedException {
        Path repository = known.repository();
        Path standIn = root.resolve("copy-of-" + task.id());
        try (FileMutex lock = git.lock(repository)) {
            String branch = freeBranch(task, repository, git);
            DirectoryTrees.remove(standIn);
            git.must(repository, "branch", "--no-track", branch, git.must(directory, "rev-parse", "HEAD"));
            git.must(repository, "worktree", "add", "--quiet", "--force", "--no-checkout", standIn.toString(), branch);
            git.must(standIn, "read-tree", "HEAD");
            new WorkspaceMarker(new WorkspaceMarker.Worktree(repository, branch, known.base()), true)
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

    private String base(Task task, Path origin, Git git) throws CannotStart, IOException, InterruptedException {
        String spec = task.workspace().orElse(WORKTREE);
        String revision = spec.startsWith(Definition.TASK_WORKTREE)
                ? branchOf(spec.substring(Definition.TASK_WORKTREE.length()))
                : spec.equals(WORKTREE) ? "HEAD" : spec.substring(WORKTREE.length() + 1);
        return git.commit(origin, revision)
                .orElseThrow(() -> CannotStart.ever("'" + revision + "' is no commit in the repository at " + origin));
    }

    private String branchOf(String reference) throws CannotStart, IOException {
        Optional<Task> other = board.tasks().find(reference);
        Optional<WorkspaceMarker> marker = other.isEmpty()
                ? Optional.empty()
                : WorkspaceMarker.read(root, other.get().id());
        return marker.map(WorkspaceMarker::worktree)
                .map(WorkspaceMarker.Worktree::ref)
                .orElseThrow(() -> CannotStart.ever("task " + reference
                        + " has no worktree on this host to branch from; it must have one, and run first (--after)"));
    }
}
