package io.kanban.internal.workspace;

import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether a commit of a task's worktree is safe elsewhere, so that its branch may go. */
final class MergedWork {
    private MergedWork() {}

    /** @param merge the task's latest approval to merge */
    static boolean isMerged(TaskWorktree worktree, String commit, @Nullable MergeRow merge)
            throws CannotStart, IOException, InterruptedException {
        Git git = worktree.git();
        Path repository = worktree.repository();
        if (isOnOtherBranch(git, repository, commit)) {
            return true;
        }
        if (merge != null
                && merge.landed() != null
                && merge.approved().equals(commit)
                && git.commit(repository, merge.landed()).isPresent()
                && isOnOtherBranch(git, repository, merge.landed())) {
            return true;
        }
        String target = worktree.known().start().target();
        Set<String> tips = new LinkedHashSet<>();
        for (String branch : List.of("HEAD", Objects.requireNonNullElse(target, "HEAD"))) {
            git.commit(repository, branch).ifPresent(tips::add);
            git.commit(repository, branch + "@{upstream}").ifPresent(tips::add);
        }
        for (String tip : tips) {
            if (isOnOtherBranch(git, repository, tip) && wasSquashed(git, repository, commit, tip)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a branch that is no task's, a remote branch or a tag has the commit. */
    private static boolean isOnOtherBranch(Git git, Path repository, String commit)
            throws CannotStart, IOException, InterruptedException {
        String ours = "--exclude=" + Workspaces.BRANCH_PREFIX + "*";
        String pushed = "--exclude=*/" + Workspaces.BRANCH_PREFIX + "*";
        return git.must(
                        repository,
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

    /** Whether merging the commit would add nothing to the tip, or one of the tip's commits is all of it as one patch. */
    private static boolean wasSquashed(Git git, Path repository, String commit, String tip)
            throws CannotStart, IOException, InterruptedException {
        Optional<String> fork = git.value(repository, "merge-base", tip, commit);
        // Commits that undo each other would seem to be in any branch.
        if (fork.isEmpty()
                || git.ask(repository, "diff", "--quiet", fork.get(), commit, "--")
                        .ok()) {
            return false;
        }
        MergedTree unchanged = new MergedTree(git.must(repository, "rev-parse", tip + "^{tree}"), List.of());
        if (MergedTree.of(git, repository, tip, commit).equals(Optional.of(unchanged))) {
            return true;
        }
        String squash = git.withIdentity(repository)
                .must(repository, "commit-tree", "-p", fork.get(), "-m", "Squash", commit + "^{tree}");
        return git.must(repository, "cherry", tip, squash).startsWith("-");
    }
}
