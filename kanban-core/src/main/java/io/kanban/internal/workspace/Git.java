package io.kanban.internal.workspace;

import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.Pause;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs git.
 *
 * @param scratch a directory for git's output: a hook's background child could hold a pipe open for ever
 */
record Git(Map<String, String> environment, Path scratch, Pause pause) {
    record Answer(boolean ok, String out, String err) {}

    /** Runs git and returns its output. If git fails, the exception quotes its message. */
    String must(Path directory, String... arguments) throws CannotStart, IOException, InterruptedException {
        Answer answer = ask(directory, arguments);
        if (!answer.ok()) {
            throw CannotStart.now("git " + arguments[0] + " failed in " + directory + ": " + answer.err());
        }
        return answer.out();
    }

    Optional<String> commit(Path directory, String revision) throws CannotStart, IOException, InterruptedException {
        Answer answer = ask(directory, "rev-parse", "--verify", "--quiet", revision + "^{commit}");
        return answer.ok() ? Optional.of(answer.out()) : Optional.empty();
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
        File git = Executables.find("git", environment.getOrDefault("PATH", Executables.DEFAULT_PATH), new File("/"))
                .orElseThrow(() -> CannotStart.ever("a worktree needs git, which was not found on the PATH"));
        List<String> argv = new ArrayList<>(List.of(git.getPath(), "-C", directory.toString()));
        if (isRepository(directory)) {
            // Name it explicitly: git treats a .git folder that it discovers as bare, which safe.bareRepository may
            // forbid.
            argv.add("--git-dir=" + directory);
        }
        argv.addAll(List.of(arguments));
        ProcessBuilder command = new ProcessBuilder(argv).redirectInput(new File("/dev/null"));
        command.environment().clear();
        command.environment().putAll(environment);
        GitVariables.removeFrom(command.environment());
        command.environment().put("GIT_TERMINAL_PROMPT", "0");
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
            return new Answer(process.exitValue() == 0, text(out), text(err));
        } finally {
            Files.deleteIfExists(out);
            Files.deleteIfExists(err);
        }
    }

    /** Git's own test for a repository's folder, as opposed to a working tree. */
    private static boolean isRepository(Path directory) {
        return Files.notExists(directory.resolve(".git"))
                && Stream.of("HEAD", "objects", "refs").map(directory::resolve).allMatch(Files::exists);
    }

    private static String text(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(8 << 10), StandardCharsets.UTF_8).strip();
        }
    }
}
