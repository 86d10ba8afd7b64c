package io.kanban.internal.workspace;

import io.kanban.Task;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.FieldFile;
import io.kanban.internal.process.NumberedFiles;
import io.kanban.internal.process.Pause;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The git side of one merge: a checkout of its own, away from the user's and the worker's, and a record of the commit that
 * it made. The record is synced before the target moves, so whoever takes over can tell whether the work has landed.
 */
public final class MergeCheckout {
    private static final String RECORD_SUFFIX = ".landing";

    private final Path root;
    private final Task task;
    private final MergeRow merge;
    private final Path origin;
    private final Path repository;
    private final String branch;
    private final Git git;
    private final TargetBranch target;

    /** A merge commit, and the target's commit on which it was made. They are the same if there was nothing to merge. */
    public record Candidate(String onto, String result) {}

    /** {@code origin} is the task's directory in the project, and {@code environment} is for git. */
    public MergeCheckout(
            BoardLocation board, Task task, MergeRow merge, Path origin, Map<String, String> environment, Pause pause)
            throws IOException {
        this.task = task;
        this.merge = merge;
        this.origin = origin;
        root = board.workspaces();
        root.toFile().mkdir();
        // The marker follows a project that has been moved. A copy of the board has no markers.
        Optional<WorkspaceMarker.Worktree> known =
                WorkspaceMarker.read(root, task.id()).map(WorkspaceMarker::worktree);
        repository = known.map(WorkspaceMarker.Worktree::repository).orElse(Path.of(merge.repository()));
        branch = known.map(WorkspaceMarker.Worktree::branch).orElse(Workspaces.BRANCH_PREFIX + task.id());
        git = new Git(environment, root, pause);
        target = new TargetBranch(git, repository, merge.target());
    }

    static Path directoryOf(Path root, long taskId) {
        return root.resolve(taskId + ".merge");
    }

    static FieldFile recordOf(Path root, long taskId) {
        return new FieldFile(root.resolve(taskId + RECORD_SUFFIX), "kanban-landing");
    }

    public Path directory() {
        return directoryOf(root, task.id());
    }

    /** The target's commit now. */
    public String tip() throws CannotStart, IOException, InterruptedException {
        return target.tip();
    }

    public boolean isAlreadyIn(String tip) throws CannotStart, IOException, InterruptedException {
        return git.isAncestor(repository, merge.approved(), tip);
    }

    /** Checks out the target's commit afresh, with no branch. */
    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    public void create(String onto) throws CannotStart, IOException, InterruptedException {
        try (FileMutex lock = git.lock(repository)) {
            OldWorkspace.removeCheckout(git, repository, directory());
            git.must(
                    repository,
                    "worktree",
                    "add",
                    "--quiet",
                    "--force",
                    "--force",
                    "--detach",
                    directory().toString(),
                    onto);
        }
    }

    public List<String> mergeCommand() {
        return GitScript.step("merge", merge.squash() ? "--squash" : "--no-ff", merge.approved());
    }

    public List<String> conflicts() throws CannotStart, IOException, InterruptedException {
        return git.entries(directory(), "diff", "--name-only", "-z", "--diff-filter=U");
    }

    /** Gives the merged files their submodules and copied files, as a worker's worktree has them. */
    public void furnish() throws CannotStart, IOException, InterruptedException {
        Submodules.checkOut(git, directory(), repository);
        CopiedFiles.copy(git, task.copy(), origin, directory(), repository);
    }

    public Optional<List<String>> setupCommand() {
        return task.setup().map(text -> GitScript.setup(text, ""));
    }

    /** The message of a merge commit starts as git's own does, since hooks that check messages let those pass. */
    public List<String> commitCommand() {
        String lead = merge.squash() ? "" : "Merge branch '" + branch + "': ";
        return GitScript.step("conclude", lead + GitScript.subject(task) + "\n\nTask " + task.id());
    }

    /** Records the commit that {@link #commitCommand} made. */
    public Candidate recordCandidate(String onto) throws CannotStart, IOException, InterruptedException {
        Candidate candidate = new Candidate(onto, git.must(directory(), "rev-parse", "HEAD"));
        if (!git.isAncestor(repository, onto, candidate.result())) {
            throw CannotStart.ever("the set-up or a hook has moved the merge's checkout to another commit");
        }
        recordOf(root, task.id()).write(fields(candidate), false);
        return candidate;
    }

    /** The commit that an earlier run, or an earlier dispatcher, made for this same approval. */
    public Optional<Candidate> recordedCandidate() throws IOException {
        return recordOf(root, task.id()).read().filter(this::isOfThisMerge).map(MergeCheckout::candidate);
    }

    /** The command that moves the target and its checkout. Call it only for a commit that has passed the check. */
    public List<String> landCommand(Candidate candidate) throws CannotStart, IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(
                List.of("land", target.ref(), candidate.onto(), candidate.result(), merge.squash() ? "1" : "0"));
        Map<String, String> fields = fields(candidate);
        fields.put("checked", "true");
        Optional<TargetBranch.Checkout> toMove = target.checkoutToMove(origin, candidate.onto(), candidate.result());
        settleAbandoned(toMove.orElse(null));
        toMove.ifPresent(checkout -> {
            fields.put("checkout", checkout.directory().toString());
            fields.put("git-directory", checkout.gitDirectory().toString());
            arguments.addAll(List.of(
                    checkout.directory().toString(), checkout.gitDirectory().toString()));
        });
        recordOf(root, task.id()).write(fields, true);
        return GitScript.step(arguments.toArray(String[]::new));
    }

    /** Why the landing command's exit code needs a person; empty if another try may succeed. */
    public Optional<String> obstacle(Candidate candidate, int exitCode)
            throws CannotStart, IOException, InterruptedException {
        if (!tip().equals(candidate.onto())) {
            return Optional.empty();
        }
        Map<String, String> fields = recordOf(root, task.id()).read().orElse(Map.of());
        return Optional.ofNullable(
                switch (exitCode) {
                    case TargetBranch.INDEX_LOCKED ->
                        fields.get("git-directory")
                                + "/index.lock exists. End the git command that holds it, or remove it";
                    case TargetBranch.CHECKOUT_IN_THE_WAY ->
                        "it would touch uncommitted work in " + fields.get("checkout")
                                + ". Commit that work or put it aside";
                    case TargetBranch.NOT_MOVED -> "git refused to move the branch";
                    default -> null;
                });
    }

    /** Finishes or undoes any landing that was begun, and returns its commit if this approval's work is in the target. */
    public Optional<Candidate> settleLanding() throws CannotStart, IOException, InterruptedException {
        Map<String, String> fields = recordOf(root, task.id()).read().orElse(Map.of());
        return settle(fields) && isOfThisMerge(fields) ? Optional.of(candidate(fields)) : Optional.empty();
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    public void remove() throws CannotStart, IOException, InterruptedException {
        if (Files.exists(directory())) {
            try (FileMutex lock = git.lock(repository)) {
                OldWorkspace.removeCheckout(git, repository, directory());
            }
        }
    }

    private boolean settle(Map<String, String> fields) throws CannotStart, IOException, InterruptedException {
        if (!fields.containsKey("checked")) {
            return false;
        }
        Candidate candidate = candidate(fields);
        String directory = fields.get("checkout");
        TargetBranch.Checkout checkout = directory == null
                ? null
                : new TargetBranch.Checkout(Path.of(directory), Path.of(fields.getOrDefault("git-directory", "")));
        return new TargetBranch(git, repository, fields.getOrDefault("target", ""))
                .settle(checkout, candidate.onto(), candidate.result());
    }

    /**
     * Clears up after another task's landing that was killed and then forgotten, as when its lease lapsed or the board was
     * restored. Its locks would stop every merge into this target. Only one merge runs for a target, so it is not at work.
     */
    private void settleAbandoned(TargetBranch.@Nullable Checkout checkout)
            throws CannotStart, IOException, InterruptedException {
        Set<String> locked = target.lockContents(checkout);
        for (long other : locked.isEmpty() ? List.<Long>of() : NumberedFiles.in(root, RECORD_SUFFIX)) {
            Map<String, String> fields = recordOf(root, other).read().orElse(Map.of());
            if (locked.contains(fields.getOrDefault("result", "none"))
                    && merge.target().equals(fields.get("target"))) {
                settle(fields);
            }
        }
    }

    private Map<String, String> fields(Candidate candidate) {
        return new HashMap<>(Map.of(
                "approved",
                merge.approved(),
                "target",
                merge.target(),
                "onto",
                candidate.onto(),
                "result",
                candidate.result()));
    }

    private static Candidate candidate(Map<String, String> fields) {
        return new Candidate(fields.getOrDefault("onto", ""), fields.getOrDefault("result", ""));
    }

    private boolean isOfThisMerge(Map<String, String> fields) {
        return merge.approved().equals(fields.get("approved")) && merge.target().equals(fields.get("target"));
    }
}
