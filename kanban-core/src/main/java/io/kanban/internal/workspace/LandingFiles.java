package io.kanban.internal.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.kanban.internal.process.CannotStart;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The files that change in a person's checkout when its branch moves from {@code onto} to {@code result}. */
record LandingFiles(Git git, Path directory, String onto, String result) {
    private static final int PATHS_A_CALL = 100;

    /** The untracked files that new ones would replace. Git protects only those that it does not ignore. */
    List<String> inTheWay() throws CannotStart, IOException, InterruptedException {
        Set<String> deleted = new HashSet<>(changed("D"));
        Set<String> found = new LinkedHashSet<>();
        for (String added : changed("A")) {
            String path = upToFirstFile(added);
            if (!Files.isDirectory(directory.resolve(path), NOFOLLOW_LINKS)) {
                if (Files.exists(directory.resolve(path), NOFOLLOW_LINKS) && !deleted.contains(path)) {
                    found.add(path);
                }
            } else if (git.value(directory, "cat-file", "-t", result + ":" + path)
                    .filter("blob"::equals)
                    .isPresent()) {
                found.addAll(git.entries(directory, "--literal-pathspecs", "ls-files", "--others", "-z", "--", path));
            }
        }
        return List.copyOf(found);
    }

    /**
     * Writes or deletes what a landing that was cut short did not. A file that somebody has edited since is left alone.
     *
     * @param oldIndex the checkout's index from before the landing
     */
    void finish(Path oldIndex) throws CannotStart, IOException, InterruptedException {
        Set<String> notOld = differingFrom(git.withIndex(oldIndex), onto);
        for (String path : changed("D")) {
            if (!notOld.contains(path) && !Files.isDirectory(directory.resolve(path), NOFOLLOW_LINKS)) {
                Files.deleteIfExists(directory.resolve(path));
            }
            deleteEmptyParents(path);
        }
        notOld.addAll(changed("A"));
        Set<String> notNew = differingFrom(git, result);
        List<String> unwritten = new ArrayList<>();
        for (String path : changed("AMT")) {
            if (notNew.contains(path) && (!notOld.contains(path) || isCutShort(path))) {
                unwritten.add(path);
            }
        }
        for (int from = 0; from < unwritten.size(); from += PATHS_A_CALL) {
            write(unwritten.subList(from, Math.min(unwritten.size(), from + PATHS_A_CALL)));
        }
    }

    /**
     * Git deletes a file and then writes it from the start, so a kill leaves nothing or a beginning. Completing that
     * loses no text, even if it was a person who shortened the file.
     */
    private boolean isCutShort(String path) throws CannotStart, IOException, InterruptedException {
        Path file = directory.resolve(path);
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            // Git would delete a file that stands where a parent has to be.
            return !Files.exists(directory.resolve(upToFirstFile(path)), NOFOLLOW_LINKS);
        }
        Path whole = Files.createTempFile(git.scratch(), ".git-", ".out");
        try {
            try (OutputStream out = Files.newOutputStream(whole)) {
                Git.Answer answer =
                        git.run(git.command(directory, List.of("cat-file", "--filters", result + ":" + path)), out);
                if (!answer.ok()) {
                    throw incomplete(answer);
                }
            }
            return Files.mismatch(file, whole) == Files.size(file);
        } finally {
            Files.delete(whole);
        }
    }

    private void write(List<String> paths) throws CannotStart, IOException, InterruptedException {
        Git.Answer answer = git.ask(
                directory,
                Stream.concat(Stream.of("checkout-index", "--force", "--quiet", "--"), paths.stream())
                        .toArray(String[]::new));
        // Git fails without a word for a path that is not to be written, such as one outside a sparse checkout.
        if (!answer.ok() && !answer.err().isEmpty()) {
            throw incomplete(answer);
        }
    }

    private CannotStart incomplete(Git.Answer answer) {
        return CannotStart.now("the branch has the work, but git cannot write all of its files in " + directory + ": "
                + answer.err() + "\nThat checkout stays locked until the cause is removed and this task is unblocked");
    }

    /** A new file may take the name of a directory that the merge empties. */
    private void deleteEmptyParents(String path) {
        for (Path parent = Path.of(upToFirstFile(path)).getParent(); parent != null; parent = parent.getParent()) {
            if (!directory.resolve(parent).toFile().delete()) {
                return;
            }
        }
    }

    /** The path, or the first of its parents that is not a directory in the checkout. */
    private String upToFirstFile(String path) {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (!Files.isDirectory(directory.resolve(path.substring(0, slash)), NOFOLLOW_LINKS)) {
                return path.substring(0, slash);
            }
        }
        return path;
    }

    private Set<String> differingFrom(Git withIndex, String commit)
            throws CannotStart, IOException, InterruptedException {
        return new HashSet<>(withIndex.entries(directory, "diff", "--name-only", "-z", "--no-renames", commit, "--"));
    }

    private List<String> changed(String kinds) throws CannotStart, IOException, InterruptedException {
        return git.entries(directory, "diff-tree", "-r", "--name-only", "-z", "--diff-filter=" + kinds, onto, result);
    }
}
