package io.kanban.internal.workspace;

import io.kanban.internal.process.CannotStart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The submodules of a checkout that kanban has made. Git keeps their repositories with that checkout's own files. */
final class Submodules {
    /** Marks the commit that a submodule had before any worker touched it. */
    private static final String BASE_REF = "refs/kanban/base";

    private static final String KEY_PREFIX = "submodule.";
    private static final String KEY_SUFFIX = ".path";

    private Submodules() {}

    /** Checks out every submodule, at any depth. */
    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    static void checkOut(Git git, Path directory, Path repository)
            throws CannotStart, IOException, InterruptedException {
        if (!areIn(directory)) {
            return;
        }
        // This writes the configuration that all worktrees share. The slow part, cloning, needs no lock.
        try (FileMutex lock = git.lock(repository)) {
            git.must(directory, "submodule", "init");
        }
        List<String> gitlinks = git.entries(directory, "ls-files", "--stage", "-z").stream()
                .filter(entry -> entry.startsWith("160000 "))
                .map(entry -> entry.substring(entry.indexOf('\t') + 1))
                .toList();
        String listing = git.ask(
                        directory, "config", "--file", ".gitmodules", "-z", "--get-regexp", "^submodule\\..*\\.path$")
                .out();
        for (String entry : Git.split(listing)) {
            String[] keyAndPath = entry.split("\n", 2);
            if (keyAndPath.length == 2 && gitlinks.contains(keyAndPath[1])) {
                String name =
                        keyAndPath[0].substring(KEY_PREFIX.length(), keyAndPath[0].length() - KEY_SUFFIX.length());
                checkOutOne(git, directory, repository, name, keyAndPath[1]);
            }
        }
    }

    /** Whether removing the checkout would lose a commit or a stash that was made in one of its submodules. */
    static boolean holdOwnCommits(Git git, Path directory) throws CannotStart, IOException, InterruptedException {
        return areIn(directory)
                && !git.must(
                                directory,
                                "submodule",
                                "--quiet",
                                "foreach",
                                "--recursive",
                                "git rev-list -1 HEAD --branches --glob='refs/stas[h]' --not --remotes --tags --glob='refs/kanban/*'")
                        .isEmpty();
    }

    static boolean areIn(Path directory) {
        return Files.exists(directory.resolve(".gitmodules"));
    }

    /** It clones the user's own copy of the submodule if there is one, which needs no network and no password. */
    private static void checkOutOne(Git git, Path directory, Path repository, String name, String path)
            throws CannotStart, IOException, InterruptedException {
        Path module = directory.resolve(path);
        Path usersCopy = repository.resolve("modules").resolve(name).normalize();
        Optional<String> url = git.value(directory, "config", "--get", KEY_PREFIX + name + ".url");
        boolean hasCopy = usersCopy.startsWith(repository.resolve("modules")) && Git.isRepository(usersCopy);
        if (hasCopy && url.isPresent()) {
            git.ask(
                    directory,
                    "--literal-pathspecs",
                    "-c",
                    "protocol.file.allow=always",
                    "-c",
                    KEY_PREFIX + name + ".url=" + usersCopy,
                    "submodule",
                    "update",
                    "--",
                    path);
            if (Files.exists(module.resolve(".git"))) {
                git.must(module, "config", "remote.origin.url", url.get());
            }
        }
        // This fetches whatever the user's copy lacked.
        git.must(directory, "submodule", "update", "--", path);
        if (Files.exists(module.resolve(".git"))) {
            git.must(module, "update-ref", BASE_REF, "HEAD");
            checkOut(git, module, hasCopy ? usersCopy : Path.of(git.must(module, "rev-parse", "--absolute-git-dir")));
        }
    }
}
