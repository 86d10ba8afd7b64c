package io.kanban.internal.workspace;

import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.WorktreeLink;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A worktree that kanban has made for a task. Its directory may have been removed since, leaving only the branch. */
record TaskWorktree(Git git, Path directory, WorkspaceMarker.Worktree known) {
    private static final int MOST_NAMED = 10;

    /** With a fixed name and time, the same files always give the same commit. */
    private static final Map<String, String> SNAPSHOT_AUTHOR = Map.of(
            "GIT_AUTHOR_NAME", "kanban",
            "GIT_AUTHOR_EMAIL", "kanban@localhost",
            "GIT_AUTHOR_DATE", "2000-01-01T00:00:00Z",
            "GIT_COMMITTER_NAME", "kanban",
            "GIT_COMMITTER_EMAIL", "kanban@localhost",
            "GIT_COMMITTER_DATE", "2000-01-01T00:00:00Z");

    /** Empty unless this host has made the task a worktree. */
    static Optional<TaskWorktree> find(Git git, Path workspaces, long taskId) throws IOException {
        return WorkspaceMarker.read(workspaces, taskId)
                .filter(WorkspaceMarker::ready)
                .map(WorkspaceMarker::worktree)
                .map(known -> new TaskWorktree(git, workspaces.resolve(Long.toString(taskId)), known));
    }

    Path repository() {
        return known.repository();
    }

    /** Without its .git file, git would answer for whatever repository the board lies in. */
    boolean isCheckedOut() {
        return Files.isRegularFile(directory.resolve(".git"), LinkOption.NOFOLLOW_LINKS);
    }

    /** The last commit of the work. It is the worktree's HEAD, since a worker may have made a branch of its own. */
    String head() throws CannotStart, IOException, InterruptedException {
        Optional<String> head = isCheckedOut() ? git.commit(directory, "HEAD") : git.commit(repository(), known.ref());
        return head.orElseThrow(
                () -> CannotStart.ever("the branch " + known.branch() + " is gone from " + repository()));
    }

    /** The paths that are changed or untracked. */
    List<String> uncommitted() throws CannotStart, IOException, InterruptedException {
        if (!isCheckedOut()) {
            return List.of();
        }
        return git
                .entries(
                        directory,
                        "--no-optional-locks",
                        "status",
                        "--porcelain",
                        "-z",
                        "--no-renames",
                        "--untracked-files=normal",
                        "--ignore-submodules=none")
                .stream()
                .map(entry -> entry.substring("XY ".length()))
                .toList();
    }

    WorktreeState state() throws CannotStart, IOException, InterruptedException {
        return new WorktreeState(
                directory.toString(),
                repository().toString(),
                known.branch(),
                known.base(),
                known.start().target(),
                head(),
                firstOf(uncommitted()));
    }

    /** The first few paths, fit to be stored, and then a count of the rest. */
    static List<String> firstOf(List<String> paths) {
        Stream<String> rest =
                paths.size() > MOST_NAMED ? Stream.of("and " + (paths.size() - MOST_NAMED) + " more") : Stream.of();
        return Stream.concat(
                        paths.stream().limit(MOST_NAMED).map(path -> Checks.storable(path, Checks.MAX_NAME_CHARS)),
                        rest)
                .toList();
    }

    /** A commit of everything in the worktree. If that is not the head, it is a commit that no branch has. */
    String snapshot(WorktreeState state) throws CannotStart, IOException, InterruptedException {
        if (state.uncommitted().isEmpty()) {
            return state.head();
        }
        Path index = copyOfIndex();
        try {
            git.withIndex(index).must(directory, "add", "--all");
            String tree = git.withIndex(index).must(directory, "write-tree");
            return new Git(git.environment(), git.scratch(), git.pause(), SNAPSHOT_AUTHOR)
                    .must(directory, "commit-tree", "--no-gpg-sign", "-p", state.head(), "-m", "As reviewed", tree);
        } finally {
            Files.deleteIfExists(index);
        }
    }

    /** Keeps git from pruning a commit that later diffs start from. */
    String keepReviewed(String commit) throws CannotStart, IOException, InterruptedException {
        if (!commit.equals(head())) {
            git.must(repository(), "update-ref", known.reviewedRef(), commit);
        }
        return commit;
    }

    /** An index to change without disturbing the worker. The caller deletes it. */
    Path copyOfIndex() throws CannotStart, IOException, InterruptedException {
        Path own = directory.resolve(git.must(directory, "rev-parse", "--git-path", "index"));
        Path copy = Files.createTempFile(git.scratch(), ".git-", ".index");
        // Git compares the index's time with the files' times, to notice a change that was made in the same instant.
        return Files.copy(own, copy, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
    }

    /**
     * Removes the lock files that a git which was killed has left, and that would fail every later commit.
     *
     * @param lastEnd gives the time by which the task's earlier processes had ended. A newer lock is somebody else's
     */
    void removeStaleLocks(Supplier<Optional<Instant>> lastEnd) throws IOException {
        List<Path> locks = new ArrayList<>(List.of(repository().resolve(known.ref() + ".lock")));
        WorktreeLink.of(directory)
                .ifPresent(link -> Stream.of("index", "HEAD", "ORIG_HEAD")
                        .forEach(name -> locks.add(link.gitDirectory().resolve(name + ".lock"))));
        for (Path lock : locks) {
            Instant made = Instant.ofEpochMilli(lock.toFile().lastModified());
            if (Files.exists(lock)
                    && lastEnd.get().filter(end -> !made.isAfter(end)).isPresent()) {
                Files.deleteIfExists(lock);
            }
        }
    }
}
