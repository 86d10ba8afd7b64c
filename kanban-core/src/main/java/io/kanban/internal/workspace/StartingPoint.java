package io.kanban.internal.workspace;

import io.kanban.Board;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the commit from which a task's worktree starts, and keeps it up with the tasks whose branches it uses. */
final class StartingPoint {
    private static final String BRANCHES = "refs/heads/";

    private final Board board;
    private final Git git;
    private final Task task;
    private final Path repository;
    private final String kind;

    /** Another task's work, and the branch that it belongs in. */
    private record Source(
            Task task,
            TaskWorktree worktree,
            String commit,
            @Nullable String target) {}

    StartingPoint(Board board, Git git, Task task, Path repository, String kind) {
        this.board = board;
        this.git = git;
        this.task = task;
        this.repository = repository;
        this.kind = kind;
    }

    WorkspaceMarker.Start find(Path origin) throws CannotStart, IOException, InterruptedException {
        List<Source> sources = sources();
        if (sources.isEmpty()) {
            boolean namesRef = kind.contains(":") && !kind.equals(Definition.PARENTS_WORKTREE);
            return fromRevision(origin, namesRef ? kind.substring(kind.indexOf(':') + 1) : "HEAD");
        }
        for (Source source : sources) {
            List<String> left = source.worktree().uncommitted();
            if (!left.isEmpty()) {
                comment("Task " + source.task().id() + " has uncommitted changes, which this worktree does not get: "
                        + String.join(", ", TaskWorktree.firstOf(left)) + ".");
            }
        }
        return merged(sources);
    }

    /** Merges the commits that reworked parents have made since the worktree started. Returns where it now starts. */
    WorkspaceMarker.Start catchUp(TaskWorktree worktree) throws IOException, InterruptedException {
        WorkspaceMarker.Start old = worktree.known().start();
        if (old.sources().isEmpty()) {
            return old;
        }
        try {
            List<Source> sources = sources();
            if (sources.isEmpty()
                    || commits(sources).equals(old.sources())
                    || sources.stream().anyMatch(source -> source.task().status() == TaskStatus.RUNNING)) {
                return old;
            }
            WorkspaceMarker.Start start = merged(sources);
            mergeInto(worktree, start.base());
            comment("The worktree now has the latest commits of " + names(sources) + ".");
            return start;
        } catch (CannotStart failed) {
            comment("The worktree still has the old code of the tasks that it started from: " + failed.getMessage());
            return old;
        }
    }

    private void mergeInto(TaskWorktree worktree, String commit) throws CannotStart, IOException, InterruptedException {
        Path directory = worktree.directory();
        if (git.isAncestor(directory, commit, "HEAD")) {
            return;
        }
        // Aborting a merge could lose uncommitted work, so only a clean worktree is tried.
        if (!worktree.uncommitted().isEmpty()) {
            throw CannotStart.now("it has uncommitted changes. Commit them, and run `git merge " + commit + "`.");
        }
        if (!git.withIdentity(directory)
                .ask(directory, "merge", "--ff", "--no-edit", commit)
                .ok()) {
            git.ask(directory, "merge", "--abort");
            throw CannotStart.now(
                    "their new commits do not merge cleanly. Run `git merge " + commit + "`, and resolve it.");
        }
    }

    private WorkspaceMarker.Start fromRevision(Path origin, String revision)
            throws CannotStart, IOException, InterruptedException {
        String base = git.commit(origin, revision)
                .orElseThrow(() -> CannotStart.ever("'" + revision + "' is no commit in the repository at " + origin));
        String name =
                git.ask(origin, "rev-parse", "--symbolic-full-name", revision).out();
        return new WorkspaceMarker.Start(
                base, name.startsWith(BRANCHES) ? name.substring(BRANCHES.length()) : null, "");
    }

    private WorkspaceMarker.Start merged(List<Source> sources) throws CannotStart, IOException, InterruptedException {
        String base = sources.get(0).commit();
        for (int i = 1; i < sources.size(); i++) {
            String next = sources.get(i).commit();
            if (git.isAncestor(repository, base, next)) {
                base = next;
            } else if (!git.isAncestor(repository, next, base)) {
                String names = names(sources.subList(0, i + 1));
                MergedTree merge = MergedTree.of(git, repository, base, next)
                        .orElseThrow(() -> CannotStart.ever("cannot merge the branches of " + names
                                + ": that needs git 2.38, and a history that they share"));
                if (!merge.conflicts().isEmpty()) {
                    throw CannotStart.ever("the branches of " + names + " conflict in "
                            + String.join(", ", TaskWorktree.firstOf(merge.conflicts()))
                            + ". Merge one into the other, and retry this task");
                }
                base = git.withIdentity(repository)
                        .must(
                                repository,
                                "commit-tree",
                                "-p",
                                base,
                                "-p",
                                next,
                                "-m",
                                "Merge branch '"
                                        + sources.get(i).worktree().known().branch() + "' for task " + task.id(),
                                merge.tree());
            }
        }
        boolean oneTarget = sources.stream().map(Source::target).distinct().count() == 1;
        return new WorkspaceMarker.Start(base, oneTarget ? sources.get(0).target() : null, commits(sources));
    }

    private List<Source> sources() throws CannotStart, IOException, InterruptedException {
        if (kind.startsWith(Definition.TASK_WORKTREE)) {
            String reference = kind.substring(Definition.TASK_WORKTREE.length());
            Optional<Task> other = board.tasks().find(reference);
            Optional<Source> source = other.isEmpty() ? Optional.empty() : source(other.get());
            return List.of(
                    source.orElseThrow(
                            () -> CannotStart.ever(
                                    "task " + reference
                                            + " has no worktree of this repository on this host to branch from; it must have one, and run first (--after)")));
        }
        List<Source> sources = new ArrayList<>();
        if (kind.equals(Definition.PARENTS_WORKTREE)) {
            for (Iterator<Task> parents = board.tasks().parents(task.id()).iterator(); parents.hasNext(); ) {
                Task parent = parents.next();
                if (parent.status() == TaskStatus.DONE) {
                    source(parent).ifPresent(sources::add);
                }
            }
        }
        return sources;
    }

    /** Empty if the task has made no worktree of this repository. */
    private Optional<Source> source(Task other) throws CannotStart, IOException, InterruptedException {
        BoardInternals internals = BoardInternals.of(board);
        TaskWorktree worktree = TaskWorktree.find(git, internals.boardLocation().workspaces(), other.id())
                .orElse(null);
        if (worktree == null
                && internals.reviewBackend().recordedWorktree(other.id()).isPresent()) {
            throw CannotStart.ever("task " + other.id()
                    + " has no worktree on this host to branch from; it ran elsewhere, or it was removed");
        }
        if (worktree == null || !worktree.repository().equals(repository)) {
            return Optional.empty();
        }
        String head = worktree.head();
        MergeRow merge = internals.reviewBackend().mergeRow(other.id()).orElse(null);
        if (merge == null || merge.landed() == null) {
            return Optional.of(
                    new Source(other, worktree, head, worktree.known().start().target()));
        }
        // The target never gets a squashed branch's own commits, so work built on them would conflict with itself
        // there.
        boolean squashed = merge.squash() && merge.approved().equals(head);
        return Optional.of(new Source(other, worktree, squashed ? merge.landed() : head, merge.target()));
    }

    private static String commits(List<Source> sources) {
        return sources.stream().map(Source::commit).collect(Collectors.joining(" "));
    }

    private static String names(List<Source> sources) {
        List<String> ids = sources.stream()
                .map(source -> Long.toString(source.task().id()))
                .toList();
        return (ids.size() == 1 ? "task " : "tasks ") + String.join(", ", TaskWorktree.firstOf(ids));
    }

    private void comment(String text) {
        board.tasks().comment(task.id(), Checks.storable(text, 8 * Checks.MAX_LINE_CHARS));
    }
}
