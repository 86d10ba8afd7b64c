package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.Threads;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.LogCopier;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running {@code keeper.sh}: the shell that is a worker's parent and records its exit code, even if the dispatcher
 * has gone. It runs one job after another, which saves starting three programs for each.
 */
final class Keeper {
    private final Process process;
    private final ProcessIdentity identity;
    private volatile Runnable onNews = () -> {};
    private volatile RunFile.@Nullable Exit exit;
    private volatile boolean hadJob;

    private Keeper(Process process, ProcessIdentity identity) {
        this.process = process;
        this.identity = identity;
    }

    /** Starts the shell and waits until it has read {@code script}; by then it is in its own session. */
    static Keeper start(ProcessBuilder shell, String script) throws IOException {
        Process process = ChildProcesses.start(shell);
        try {
            send(process, script + "echo ready\n");
            BufferedReader answers =
                    new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.ISO_8859_1));
            if (!"ready".equals(answers.readLine())) {
                throw new IOException(String.join(" ", shell.command()) + " ended at once");
            }
            // The keeper has taken this pipe for its jobs' output.
            process.getErrorStream().close();
            Keeper keeper = new Keeper(
                    process,
                    Processes.identify(process.pid()).orElseThrow(() -> new IOException("cannot see a new keeper")));
            Threads.named("keeper").newThread(() -> keeper.listen(answers)).start();
            return keeper;
        } catch (IOException failed) {
            process.destroyForcibly();
            throw failed;
        }
    }

    /** Text that the shell reads back as exactly one word with this value. */
    static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    ProcessIdentity identity() {
        return identity;
    }

    /** Starts a job. {@code onNews} is called when it ends, or the keeper does. */
    void run(List<String> arguments, Runnable onNews) throws IOException {
        this.hadJob = true;
        this.exit = null;
        this.onNews = onNews;
        // If the dispatcher dies while sending this, the unclosed brace is a syntax error, and no part of the call
        // runs.
        StringBuilder call = new StringBuilder("{ kanban_run");
        arguments.forEach(argument -> call.append(' ').append(quote(argument)));
        send(process, call.append("; }\n").toString());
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

    private static void send(Process process, String text) throws IOException {
        process.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
    }
}
