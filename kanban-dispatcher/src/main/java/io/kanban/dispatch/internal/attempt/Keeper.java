package io.kanban.dispatch.internal.attempt;

import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.LogCopier;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.process.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A running {@link KeeperProgram}: the process that is a worker's parent and records its exit code, even if the
 * dispatcher has gone. It runs one job after another, which saves starting it for each.
 */
final class Keeper {
    private final Process process;
    private final KeeperProgram program;
    private final ProcessIdentity identity;
    private volatile Runnable onNews = () -> {};
    private volatile RunFile.@Nullable Exit exit;
    private volatile boolean hadJob;

    private Keeper(Process process, KeeperProgram program, ProcessIdentity identity) {
        this.program = program;
        this.process = process;
        this.identity = identity;
    }

    /** Starts the shell and waits until it runs the program; by then it is in its own session. */
    static Keeper start(ProcessBuilder shell, KeeperProgram program, Path witness) throws IOException {
        byte[] script = program.script(witness).getBytes(StandardCharsets.UTF_8);
        Process process = ChildProcesses.start(shell);
        try {
            send(process, script);
            BufferedReader answers =
                    new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.ISO_8859_1));
            if (!"ready".equals(answers.readLine())) {
                throw new IOException(String.join(" ", shell.command()) + " ended at once");
            }
            // A shell keeper has taken this pipe for its jobs' output.
            process.getErrorStream().close();
            Keeper keeper = new Keeper(
                    process,
                    program,
                    Processes.identify(process.pid()).orElseThrow(() -> new IOException("cannot see a new keeper")));
            Threads.named("keeper").newThread(() -> keeper.listen(answers)).start();
            return keeper;
        } catch (IOException failed) {
            process.destroyForcibly();
            throw failed;
        }
    }

    ProcessIdentity identity() {
        return identity;
    }

    /** Starts a job. {@code onNews} is called when it ends, or the keeper does. */
    void run(KeeperJob job, Runnable onNews) throws IOException {
        this.hadJob = true;
        this.exit = null;
        this.onNews = onNews;
        send(process, program.encode(job));
    }

    /** How the job ended. The run file says the same, unless the disk is full. */
    RunFile.@Nullable Exit exit() {
        return exit;
    }

    boolean isGone() {
        return !process.isAlive();
    }

    boolean isAtWork() {
        return hadJob && exit == null;
    }

    /** Whether the last job's output is still being copied to its log. The keeper can take no job until that ends. */
    boolean isCopying() {
        RunFile.Exit last = exit;
        return last != null && new LogCopier(last.copierPid(), identity).isAlive();
    }

    /** Tells the keeper to exit, which it does after finishing any job that it has. */
    void dismiss() {
        try {
            process.getOutputStream().close();
        } catch (IOException ignored) {
            // It has ended already.
        }
    }

    private void listen(BufferedReader answers) {
        try (answers) {
            for (String line; (line = answers.readLine()) != null; ) {
                RunFile.Exit.parse(line).ifPresent(seen -> exit = seen);
                onNews.run();
            }
        } catch (IOException ignored) {
            // The run file still has whatever the keeper said.
        }
        dismiss();
        try {
            process.waitFor();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        onNews.run();
    }

    private static void send(Process process, byte[] bytes) throws IOException {
        process.getOutputStream().write(bytes);
        process.getOutputStream().flush();
    }
}
