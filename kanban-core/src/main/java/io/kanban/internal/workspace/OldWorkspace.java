package io.kanban.internal.workspace;

import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.WorktreeLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Clears the way for a task's new workspace. An old one that holds anything is moved aside, and never deleted. */
final class OldWorkspace {
    private OldWorkspace() {}

    /** Returns a sentence that says where the old work is, if there was any. */
    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    static Optional<String> setAside(Git git, Path root, long taskId, WorkspaceMarker marker)
            throws CannotStart, IOException, InterruptedException {
        Path directory = root.resolve(Long.toString(taskId));
        WorkspaceMarker.Worktree known = marker.worktree();
        List<String> places = new ArrayList<>();
        if (known != null && Files.isDirectory(known.repository())) {
            TaskWorktree worktree = new TaskWorktree(git, directory, known);
            try (FileMutex lock = git.lock(known.repository())) {
                if (!marker.ready() || Files.notExists(directory) || isAllOnBranch(worktree)) {
                    removeCheckout(git, known.repository(), directory);
                }
                Optional<String> tip = git.commit(known.repository(), known.ref());
                // Git refuses to delete a branch that is checked out, as in a worktree that is moved aside.
                if (tip.isPresent()
                        && !(tip.get().equals(known.base())
                                && git.ask(known.repository(), "branch", "-D", known.branch())
                                        .ok())) {
                    places.add("on branch " + known.branch());
                }
            }
        }
        String[] entries = directory.toFile().list();
        if (entries != null && entries.length > 0) {
            places.add("in " + moveAside(directory));
        }
        Files.deleteIfExists(directory);
        Files.delete(WorkspaceMarker.file(root, taskId).path());
        return places.isEmpty()
                ? Optional.empty()
                : Optional.of("The task starts in a new workspace. Its earlier work is kept "
                        + String.join(" and ", places) + ".");
    }

    /** Removes a directory and git's record of it, whatever it holds. The caller has locked the repository. */
    static void removeCheckout(Git git, Path repository, Path directory)
            throws CannotStart, IOException, InterruptedException {
        DirectoryTrees.remove(directory);
        git.ask(repository, "worktree", "remove", "--force", "--force", directory.toString());
    }

    private static boolean isAllOnBranch(TaskWorktree worktree) throws CannotStart, IOException, InterruptedException {
        Git git = worktree.git();
        return worktree.isCheckedOut()
                && git.commit(worktree.directory(), "HEAD").isPresent()
                && git.commit(worktree.repository(), worktree.known().ref()).equals(Optional.of(worktree.head()))
                && worktree.uncommitted().isEmpty()
                && !Submodules.holdOwnCommits(git, worktree.directory());
    }

    private static Path moveAside(Path directory) throws IOException {
        int number = 1;
        while (Files.exists(
                directory.resolveSibling(directory.getFileName() + ".old-" + number), LinkOption.NOFOLLOW_LINKS)) {
            number++;
        }
        Path aside = Files.move(directory, directory.resolveSibling(directory.getFileName() + ".old-" + number));
        Optional<WorktreeLink> link = WorktreeLink.of(aside);
        if (link.isPresent() && link.get().otherOwner().isEmpty()) {
            link.get().write();
        }
        return aside;
    }
}
