package io.kanban.internal.workspace;

import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.NotFoundException;
import io.kanban.Revision;
import io.kanban.TryLaterException;
import io.kanban.Workspace;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads this host's workspaces for a reviewer, and turns git's failures into the library's exceptions. */
public final class LocalWorkspaces {
    private static final int MOST_QUOTED_FILE_BYTES = 8 << 20;

    private final BoardLocation board;
    private final Git git;

    public LocalWorkspaces(BoardLocation board, Map<String, String> environment) {
        this.board = board;
        git = new Git(environment, board.workspaces(), Thread::sleep);
    }

    private record Described(String path, Optional<String> branch, Optional<String> base) implements Workspace {}

    private record ReadRevision(
            String base,
            String commit,
            String snapshot,
            List<String> uncommitted,
            Optional<String> target,
            Optional<String> reviewed)
            implements Revision {}

    private interface GitWork<T> {
        T run() throws CannotStart, IOException, InterruptedException;
    }

    /** It reads one small file, and runs no program. */
    public Optional<Workspace> describe(long taskId) {
        return translated(() -> WorkspaceMarker.read(board.workspaces(), taskId))
                .map(marker -> {
                    Optional<WorkspaceMarker.Worktree> worktree = Optional.ofNullable(marker.worktree());
                    return new Described(
                            directory(taskId).toString(),
                            worktree.map(WorkspaceMarker.Worktree::branch),
                            worktree.map(WorkspaceMarker.Worktree::base));
                });
    }

    /** Empty if the task has no worktree. */
    public Optional<WorktreeState> state(long taskId) {
        Optional<TaskWorktree> worktree = find(taskId);
        return worktree.map(found -> translated(found::state));
    }

    public Revision revision(long taskId, Optional<String> reviewed) {
        TaskWorktree worktree = require(taskId);
        WorktreeState state = translated(worktree::state);
        return new ReadRevision(
                state.base(),
                state.head(),
                translated(() -> worktree.snapshot(state)),
                state.uncommitted(),
                Optional.ofNullable(state.target()),
                reviewed);
    }

    /**
     * Keeps the commit that a reviewer saw, and returns it. Empty if git cannot, which must not stop a verdict.
     *
     * @param seen null for all that is in the task's worktree
     */
    public Optional<String> keepReviewed(long taskId, @Nullable String seen) {
        try {
            return find(taskId)
                    .map(found ->
                            translated(() -> found.keepReviewed(seen != null ? seen : found.snapshot(found.state()))));
        } catch (ConflictException brokenWorktree) {
            return Optional.empty();
        }
    }

    public void requireBranch(WorktreeState worktree, String branch) {
        if (translated(() -> git.branchTip(Path.of(worktree.repository()), branch))
                .isEmpty()) {
            throw new NotFoundException(
                    "no_branch",
                    "there is no local branch '" + branch + "' in " + worktree.repository(),
                    "Create it, or name another with --into.");
        }
    }

    /** With no {@code out}, git gets this process's terminal. */
    public void diff(long taskId, WorktreeDiff.Request request, @Nullable OutputStream out) throws IOException {
        TaskWorktree worktree = require(taskId);
        String commit = request.commit();
        if (commit != null
                && translated(() -> git.commit(worktree.repository(), commit)).isEmpty()) {
            throw new NotFoundException(
                    "no_commit", "there is no commit " + commit + " in " + worktree.repository(), null);
        }
        translatedButIo(() -> {
            new WorktreeDiff(worktree).write(request, out);
            return true;
        });
    }

    /** The lines, to follow the name of their place. It is empty if the task has no workspace to read them from. */
    public String quote(long taskId, SourceLines lines) {
        if (describe(taskId).isEmpty()) {
            return "";
        }
        return translated(() -> {
            Optional<TaskWorktree> worktree = find(taskId);
            Path file = directory(taskId).resolve(lines.file());
            if (Files.isRegularFile(file)) {
                return ":" + lines.quote(read(taskId, file, worktree));
            }
            if (worktree.isPresent()) {
                for (String commit :
                        List.of(worktree.get().head(), worktree.get().known().base())) {
                    Optional<String> text =
                            git.value(worktree.get().repository(), "cat-file", "blob", commit + ":" + lines.file());
                    if (text.isPresent()) {
                        return ", which is deleted:" + lines.quote(text.get());
                    }
                }
            }
            throw Checks.invalid("at '" + lines + "': there is no such file in " + directory(taskId));
        });
    }

    /** Whoever can comment need not be allowed to read secrets, so this refuses what a diff would not show. */
    private String read(long taskId, Path file, Optional<TaskWorktree> worktree)
            throws CannotStart, IOException, InterruptedException {
        Path real = LiveFiles.requireOther(board.stateDirectory(), file).toRealPath();
        Path root = directory(taskId).toRealPath();
        if (!real.startsWith(root)) {
            throw Checks.invalid("at: " + file + " leads out of the workspace");
        }
        if (worktree.isPresent()
                && git.ask(root, "check-ignore", "--quiet", "--", "./" + root.relativize(real))
                        .ok()) {
            throw Checks.invalid("at: git ignores " + file + ", so it is no part of the work");
        }
        if (Files.size(real) > MOST_QUOTED_FILE_BYTES) {
            throw Checks.invalid("at: " + file + " is over 8 MiB, which is too large to quote from");
        }
        return new String(Files.readAllBytes(real), StandardCharsets.UTF_8);
    }

    private TaskWorktree require(long taskId) {
        return find(taskId)
                .orElseThrow(() -> new ConflictException(
                        "no_worktree",
                        "task " + taskId + " has no worktree, so it has no diff",
                        "A task with --workspace worktree gets one at its first attempt."));
    }

    private Optional<TaskWorktree> find(long taskId) {
        return translated(() -> TaskWorktree.find(git, board.workspaces(), taskId));
    }

    private Path directory(long taskId) {
        return board.workspaces().resolve(Long.toString(taskId));
    }

    private static <T> T translated(GitWork<T> work) {
        try {
            return translatedButIo(work);
        } catch (IOException failed) {
            throw new BoardUnusableException("io_error", FileErrors.describe(failed), null, failed);
        }
    }

    private static <T> T translatedButIo(GitWork<T> work) throws IOException {
        try {
            return work.run();
        } catch (CannotStart failed) {
            throw new ConflictException("git_failed", String.valueOf(failed.getMessage()), null);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new TryLaterException("interrupted", "git was interrupted", null, interrupted);
        }
    }
}
