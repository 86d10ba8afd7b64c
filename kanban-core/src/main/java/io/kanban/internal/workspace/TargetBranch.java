package io.kanban.internal.workspace;

import io.kanban.internal.process.CannotStart;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The branch that a merge moves, and the checkout that has to move with it. {@code steps.sh} does the moving. */
record TargetBranch(Git git, Path repository, String name) {
    /** The script's exit code if somebody else holds the checkout's index.lock. */
    static final int INDEX_LOCKED = 11;

    /** The script's exit code if the checkout has uncommitted work in the way. */
    static final int CHECKOUT_IN_THE_WAY = 12;

    /** The script's exit code if git refused to move the branch. */
    static final int NOT_MOVED = 13;

    /** A working tree that has the branch checked out. */
    record Checkout(Path directory, Path gitDirectory) {}

    String ref() {
        return "refs/heads/" + name;
    }

    String tip() throws CannotStart, IOException, InterruptedException {
        return git.branchTip(repository, name)
                .orElseThrow(() -> CannotStart.ever("there is no branch " + name + " in " + repository));
    }

    /**
     * The checkout that must follow the branch from {@code onto} to {@code result}. Throws if moving the branch would
     * spoil something that git's own checks do not protect.
     */
    Optional<Checkout> checkoutToMove(Path origin, String onto, String result)
            throws CannotStart, IOException, InterruptedException {
        requireNoRebase();
        Checkout checkout = checkout(origin).orElse(null);
        if (checkout == null) {
            return Optional.empty();
        }
        for (String state : List.of("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-apply")) {
            if (Files.exists(checkout.gitDirectory().resolve(state))) {
                throw CannotStart.ever(
                        checkout.directory() + " is in the middle of a merge, a cherry-pick or the like; finish that");
            }
        }
        List<String> inTheWay = new LandingFiles(git, checkout.directory(), onto, result).inTheWay();
        if (!inTheWay.isEmpty() && tip().equals(onto)) {
            throw CannotStart.ever("it would overwrite uncommitted files in " + checkout.directory() + ": "
                    + String.join(", ", TaskWorktree.firstOf(inTheWay)) + ". Move them away");
        }
        return Optional.of(checkout);
    }

    /**
     * Clears up after a landing that did not run to its end, and tells whether the branch has the result. If it has, the
     * checkout gets the rest of its files, and otherwise its index is put back. It is safe to repeat.
     */
    boolean settle(@Nullable Checkout checkout, String onto, String result)
            throws CannotStart, IOException, InterruptedException {
        deleteIfItHolds(repository.resolve(ref() + ".lock"), result);
        boolean landed = git.must(repository, "rev-list", "-1", "--ignore-missing", result, "^" + ref(), "--")
                        .isEmpty()
                && git.commit(repository, result).isPresent();
        if (checkout == null) {
            return landed;
        }
        Path oldIndex = checkout.gitDirectory().resolve("kanban-index-" + result);
        Path lock = checkout.gitDirectory().resolve("index.lock");
        Files.deleteIfExists(Path.of(oldIndex + ".lock"));
        if (landed && Files.exists(oldIndex)) {
            new LandingFiles(git, checkout.directory(), onto, result).finish(oldIndex);
        } else if (Files.exists(oldIndex) && holds(lock, result)) {
            // The copy may be cut short, in which case git refuses it, and the index has not been touched yet.
            git.withIndex(oldIndex)
                    .ask(
                            checkout.directory(),
                            "read-tree",
                            "--index-output=" + checkout.gitDirectory().resolve("index"),
                            "-m",
                            "-i",
                            onto,
                            onto);
        } else if (Files.exists(oldIndex)) {
            // Somebody has removed the lock, and may have staged other changes since.
            git.ask(checkout.directory(), "read-tree", "-m", "-i", result, onto);
        }
        Files.deleteIfExists(oldIndex);
        deleteIfItHolds(lock, result);
        return landed;
    }

    /** The first line of each lock that is in a landing's way. A landing's own locks hold its commit. */
    Set<String> lockContents(@Nullable Checkout checkout) throws IOException {
        Set<String> lines = new HashSet<>(
                firstLine(repository.resolve(ref() + ".lock")).stream().toList());
        if (checkout != null) {
            firstLine(checkout.gitDirectory().resolve("index.lock")).ifPresent(lines::add);
        }
        return lines;
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private Optional<Checkout> checkout(Path origin) throws CannotStart, IOException, InterruptedException {
        String listing;
        try (FileMutex lock = git.lock(repository)) {
            listing = git.must(repository, "worktree", "list", "--porcelain");
        }
        List<Path> directories = Stream.of(listing.split("\n\n", -1))
                .filter(entry -> entry.lines().anyMatch(("branch " + ref())::equals))
                .map(entry -> Path.of(entry.substring("worktree ".length(), entry.indexOf("\nHEAD "))))
                .filter(Files::isDirectory)
                .toList();
        if (directories.size() > 1) {
            throw CannotStart.ever(name + " is checked out in several places, " + directories + "; leave it in one");
        }
        if (directories.isEmpty()) {
            return Optional.empty();
        }
        // If the repository's folder lies apart from its checkout, as a submodule's does, git lists that folder
        // instead.
        Path directory = Git.isRepository(directories.get(0)) ? git.top(origin) : directories.get(0);
        if (Files.notExists(directory.resolve(".git"))
                || !git.value(directory, "symbolic-ref", "HEAD").equals(Optional.of(ref()))) {
            throw CannotStart.ever(
                    "cannot find the files of the checkout of " + name + " that git lists as " + directories.get(0));
        }
        return Optional.of(new Checkout(directory, Path.of(git.must(directory, "rev-parse", "--absolute-git-dir"))));
    }

    /** A branch that is being rebased looks as if nobody had it checked out, and aborting the rebase would drop the merge. */
    private void requireNoRebase() throws CannotStart, IOException {
        List<Path> gitDirectories = new ArrayList<>(List.of(repository));
        try (Stream<Path> linked = Files.list(repository.resolve("worktrees"))) {
            linked.forEach(gitDirectories::add);
        }
        for (Path gitDirectory : gitDirectories) {
            if (holds(gitDirectory.resolve("rebase-merge/head-name"), ref())
                    || holds(gitDirectory.resolve("rebase-apply/head-name"), ref())) {
                throw CannotStart.ever(name + " is being rebased; finish that");
            }
        }
    }

    /** A lock file that holds our own commit is ours. Anybody else's is never removed. */
    private static void deleteIfItHolds(Path lock, String commit) throws IOException {
        if (holds(lock, commit)) {
            Files.delete(lock);
        }
    }

    private static boolean holds(Path file, String line) throws IOException {
        return firstLine(file).equals(Optional.of(line));
    }

    private static Optional<String> firstLine(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(Checks.MAX_LINE_CHARS), StandardCharsets.UTF_8)
                    .lines()
                    .findFirst();
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }
}
