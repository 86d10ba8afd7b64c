package io.kanban.internal.workspace;

import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.ChildProcesses;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs {@code git diff} on a task's work. */
public final class WorktreeDiff {
    /** Overrides the settings that would hide a change, or keep a program from reading the patch. */
    private static final List<String> STANDARD_FORM = List.of(
            "--src-prefix=a/", "--dst-prefix=b/", "--no-textconv", "--submodule=short", "--ignore-submodules=none");

    private final TaskWorktree worktree;
    private final Git git;

    /**
     * What to show.
     *
     * @param reviewed the commit to start from; null for all of the work
     * @param commit the commit to end at; null for what is in the worktree
     * @param merge the task's latest approval to merge
     */
    public record Request(
            boolean stat,
            @Nullable String reviewed,
            @Nullable String commit,
            @Nullable MergeRow merge) {}

    WorktreeDiff(TaskWorktree worktree) {
        this.worktree = worktree;
        git = worktree.git();
    }

    /** With no {@code out}, git gets this process's terminal. */
    void write(Request request, @Nullable OutputStream out) throws CannotStart, IOException, InterruptedException {
        String head = request.commit() != null ? request.commit() : worktree.head();
        List<String> arguments = new ArrayList<>(List.of("diff"));
        if (out != null) {
            arguments.addAll(List.of("--no-color", "--no-ext-diff"));
        }
        if (request.stat()) {
            arguments.add("--stat");
        }
        if (request.commit() != null) {
            arguments.addAll(STANDARD_FORM);
        }
        arguments.add(from(request, head));
        if (request.commit() != null || !worktree.isCheckedOut()) {
            arguments.addAll(List.of(head, "--"));
            run(git.command(worktree.repository(), arguments), out);
            return;
        }
        arguments.add("--");
        Path index = worktree.copyOfIndex();
        try {
            // Git shows an untracked file only once it is in the index. What it cannot add, it leaves out.
            git.withIndex(index).ask(worktree.directory(), "add", "--intent-to-add", "--ignore-errors", ".");
            run(git.withIndex(index).command(worktree.directory(), arguments), out);
        } finally {
            Files.deleteIfExists(index);
        }
    }

    /** What to compare with. It leaves out whatever the worker has merged in from the target. */
    private String from(Request request, String head) throws CannotStart, IOException, InterruptedException {
        Path repository = worktree.repository();
        String fork = forkPoint(request.merge(), head);
        String reviewed = request.reviewed();
        if (reviewed == null || git.commit(repository, reviewed).isEmpty()) {
            return fork;
        }
        return git.isAncestor(repository, fork, reviewed)
                ? reviewed
                : MergedTree.of(git, repository, reviewed, fork)
                        .map(MergedTree::tree)
                        .orElse(reviewed);
    }

    /** The base, or the later commit of the target that the work was brought up to. */
    private String forkPoint(@Nullable MergeRow merge, String head)
            throws CannotStart, IOException, InterruptedException {
        String base = worktree.known().base();
        String target =
                merge != null ? merge.target() : worktree.known().start().target();
        if (target == null) {
            return base;
        }
        String tip = merge != null && merge.onto() != null ? merge.onto() : "refs/heads/" + target;
        String fork = git.value(worktree.repository(), "merge-base", tip, head).orElse(base);
        // If the target has the head, somebody has merged the work by hand, and the fork point would hide all of it.
        return !fork.equals(head) && git.isAncestor(worktree.repository(), base, fork) ? fork : base;
    }

    private void run(ProcessBuilder diff, @Nullable OutputStream out)
            throws CannotStart, IOException, InterruptedException {
        if (out != null) {
            Git.Answer answer = git.run(diff, out);
            if (!answer.ok()) {
                throw CannotStart.now("git diff failed: " + answer.err());
            }
            return;
        }
        int code = ChildProcesses.start(diff.inheritIO()).waitFor();
        // A code above 128 is a signal, such as the one that git gets when the reader leaves the pager early.
        if (code != 0 && code <= 128) {
            throw CannotStart.now("git diff exited with " + code);
        }
    }
}
