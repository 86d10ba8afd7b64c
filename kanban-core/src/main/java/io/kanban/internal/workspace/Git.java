package io.kanban.internal.workspace;

import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.Pause;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs git.
 *
 * @param scratch a directory for git's output: a hook's background child could hold a pipe open for ever
 */
record Git(Map<String, String> environment, Path scratch, Pause pause, Map<String, String> overrides) {
    private static final int MOST_OUTPUT_BYTES = 32 << 20;
    private static final int MOST_ERROR_BYTES = 8 << 10;

    /** Git exits with this for a wrong option. Anything higher comes from a signal. */
    private static final int HIGHEST_OWN_CODE = 129;

    Git(Map<String, String> environment, Path scratch, Pause pause) {
        this(environment, scratch, pause, Map.of());
    }

    record Answer(int code, String out, String err) {
        boolean ok() {
            return code == 0;
        }
    }

    /** The same git, with another index file than the worktree's own. */
    Git withIndex(Path index) {
        return new Git(environment, scratch, pause, Map.of("GIT_INDEX_FILE", index.toString()));
    }

    /** The same git, able to commit in this repository even if the user has configured no name. */
    Git withIdentity(Path directory) throws CannotStart, IOException, InterruptedException {
        return ask(directory, "var", "GIT_COMMITTER_IDENT").ok()
                ? this
                : new Git(
                        environment,
                        scratch,
                        pause,
                        Map.of(
                                "GIT_AUTHOR_NAME",
                                "kanban",
                                "GIT_AUTHOR_EMAIL",
                                "kanban@localhost",
                                "GIT_COMMITTER_NAME",
                                "kanban",
                                "GIT_COMMITTER_EMAIL",
                                "kanban@localhost"));
    }

    /** Runs git and returns its output. If git fails, the exception quotes its message. */
    String must(Path directory, String... arguments) throws CannotStart, IOException, InterruptedException {
        Answer answer = ask(directory, arguments);
        if (!answer.ok()) {
            throw CannotStart.now("git " + arguments[0] + " failed in " + directory + ": " + answer.err());
        }
        return answer.out();
    }

    /** The entries that git prints when it is given {@code -z}. */
    List<String> entries(Path directory, String... arguments) throws CannotStart, IOException, InterruptedException {
        return split(must(directory, arguments));
    }

    static List<String> split(String entries) {
        return Stream.of(entries.split("\0", -1))
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    Optional<String> commit(Path directory, String revision) throws CannotStart, IOException, InterruptedException {
        return value(directory, "rev-parse", "--verify", "--quiet", revision + "^{commit}");
    }

    /** The commit of the local branch with exactly this name, which is never read as an expression like {@code main~1}. */
    Optional<String> branchTip(Path directory, String branch) throws CannotStart, IOException, InterruptedException {
        return value(directory, "show-ref", "--verify", "--hash", "refs/heads/" + branch);
    }

    /** Git's output, or empty if it fails. */
    Optional<String> value(Path directory, String... arguments) throws CannotStart, IOException, InterruptedException {
        Answer answer = ask(directory, arguments);
        return answer.ok() ? Optional.of(answer.out()) : Optional.empty();
    }

    boolean isAncestor(Path directory, String commit, String descendant)
            throws CannotStart, IOException, InterruptedException {
        return ask(directory, "merge-base", "--is-ancestor", commit, descendant).ok();
    }

    /** The top of the checkout around a directory. A bare repository or a plain folder is its own top. */
    Path top(Path directory) throws CannotStart, IOException, InterruptedException {
        return value(directory, "rev-parse", "--show-toplevel").map(Path::of).orElse(directory);
    }

    /** Serialises kanban's changes to one repository, across boards and processes. */
    FileMutex lock(Path repository) throws CannotStart, InterruptedException {
        try {
            return FileMutex.lock(repository, "kanban.lock", pause);
        } catch (IOException failed) {
            throw CannotStart.now("cannot lock the repository: " + FileErrors.describe(failed));
        }
    }

    Answer ask(Path directory, String... arguments) throws CannotStart, IOException, InterruptedException {
        Answer answer = run(command(directory, List.of(arguments)), null);
        if (answer.code() > HIGHEST_OWN_CODE) {
            // A caller would take the failure for git's "no".
            throw CannotStart.now("git " + arguments[0] + " was killed in " + directory);
        }
        return answer;
    }

    ProcessBuilder command(Path directory, List<String> arguments) throws CannotStart {
        File git = Executables.find("git", environment.getOrDefault("PATH", Executables.DEFAULT_PATH), new File("/"))
                .orElseThrow(() -> CannotStart.ever("a worktree needs git, which was not found on the PATH"));
        List<String> argv = new ArrayList<>(List.of(git.getPath(), "-C", directory.toString()));
        if (isRepository(directory)) {
            // Name it explicitly: git treats a .git folder that it discovers as bare, which safe.bareRepository may
            // forbid.
            argv.add("--git-dir=" + directory);
        }
        argv.addAll(arguments);
        return program(argv);
    }

    /** Any program, with git's variables. */
    ProcessBuilder program(List<String> argv) {
        ProcessBuilder command = new ProcessBuilder(argv).redirectInput(new File("/dev/null"));
        command.environment().clear();
        command.environment().putAll(environment);
        GitVariables.removeFrom(command.environment());
        command.environment().put("GIT_TERMINAL_PROMPT", "0");
        command.environment().putAll(overrides);
        return command;
    }

    /** Runs a command to its end. If it succeeds and there is a {@code sink}, its output goes there and not in the answer. */
    Answer run(ProcessBuilder command, @Nullable OutputStream sink) throws IOException, InterruptedException {
        Path out = Files.createTempFile(scratch, ".git-", ".out");
        Path err = out.resolveSibling(out.getFileName() + ".err");
        try {
            Process process =
                    ChildProcesses.start(command.redirectOutput(out.toFile()).redirectError(err.toFile()));
            try {
                while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                    pause.pause(1);
                }
            } finally {
                process.destroy();
            }
            boolean ok = process.exitValue() == 0;
            if (ok && sink != null) {
                Files.copy(out, sink);
            }
            return new Answer(
                    process.exitValue(), sink == null ? text(out, MOST_OUTPUT_BYTES) : "", text(err, MOST_ERROR_BYTES));
        } finally {
            Files.deleteIfExists(out);
            Files.deleteIfExists(err);
        }
    }

    /** Git's own test for a repository's folder, as opposed to a working tree. */
    static boolean isRepository(Path directory) {
        return Files.notExists(directory.resolve(".git"))
                && Stream.of("HEAD", "objects", "refs").map(directory::resolve).allMatch(Files::exists);
    }

    private static String text(Path file, int mostBytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(mostBytes), StandardCharsets.UTF_8).stripTrailing();
        }
    }
}
