package io.kanban.cli.command.dispatch;

import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Prints the output of {@code map}'s jobs, and at the end sums up those that did not succeed. */
final class MapOutput {
    private static final int MOST_FAILURES = 20;
    private static final int CHUNK = 8_192;

    private final CommandContext call;
    private final @Nullable ScratchBoard scratch;
    private final BatchProgress progress;
    private final List<String> failures = new ArrayList<>();
    private long jobs;
    private long done;
    private long failed;
    private boolean toldOfTails;

    /** @param scratch null on a board that lasts, whose logs hold both of a job's streams */
    MapOutput(CommandContext call, @Nullable ScratchBoard scratch, BatchProgress progress) {
        this.call = call;
        this.scratch = scratch;
        this.progress = progress;
    }

    /**
     * @param task null if it has been removed
     * @param run null if the job has not run, or is unfinished
     */
    void print(String item, @Nullable Task task, @Nullable Run run) throws IOException {
        count(item, task, run);
        try (InputStream out = stdout(run);
                InputStream err = stderr(run)) {
            if (call.json()) {
                printJson(item, task, run, out, err);
            } else {
                copy(out, call.out());
                copy(err, call.err());
            }
        }
        call.out().flush();
        if (scratch != null && run != null) {
            scratch.removeOutput(run);
        }
    }

    /** Tells of the jobs that did not succeed, and returns whether all did. */
    boolean summarize(boolean ended, boolean lasting) {
        if (failed > 0) {
            String more = failed > failures.size() ? "\n  … and " + (failed - failures.size()) + " more" : "";
            call.notice(failed + " of " + SafeText.count(jobs, "job") + " failed:\n  " + String.join("\n  ", failures)
                    + more);
        }
        if (!ended) {
            call.notice("stopped after " + SafeText.count(done, "job") + " had succeeded");
        } else if (done + failed < jobs) {
            call.notice((jobs - done - failed) + " of " + SafeText.count(jobs, "job")
                    + " did not finish: cancelled, skipped, or waiting for a person");
        }
        if (lasting && (!ended || failed > 0)) {
            call.notice("the same command runs only what has not succeeded");
        }
        return done == jobs;
    }

    private void count(String item, @Nullable Task task, @Nullable Run run) {
        jobs++;
        if (task != null && task.status() == TaskStatus.DONE) {
            done++;
        } else if (task != null && task.status() == TaskStatus.FAILED && ++failed <= MOST_FAILURES) {
            String error = task.lastError()
                    .flatMap(text -> text.lines().findFirst())
                    .or(() -> run == null ? Optional.empty() : run.outcome())
                    .orElse("failed");
            failures.add(SafeText.fit(SafeText.line(item), 200) + ": " + SafeText.fit(SafeText.line(error), 200));
        }
    }

    private InputStream stdout(@Nullable Run run) throws IOException {
        return scratch == null || run == null ? log(run) : scratch.stdout(run);
    }

    private InputStream stderr(@Nullable Run run) throws IOException {
        return scratch == null || run == null ? InputStream.nullInputStream() : scratch.stderr(run);
    }

    private InputStream log(@Nullable Run run) throws IOException {
        if (run == null) {
            return InputStream.nullInputStream();
        }
        RunLog log = call.board().tasks().log(run);
        SeekableByteChannel file = log.open().orElse(null);
        if (file != null) {
            return Channels.newInputStream(file);
        }
        if (log.isOnAnotherHost() && !toldOfTails) {
            toldOfTails = true;
            progress.tellOnce("task " + run.taskId() + " ran on " + run.host()
                    + "; of a job on another host, only the end of the output is printed");
        }
        return new ByteArrayInputStream(log.storedTail().orElse("").getBytes(StandardCharsets.UTF_8));
    }

    /** A pipe or a file gets the bytes as they are. A terminal gets whole lines, with control characters spelled out. */
    private void copy(InputStream from, Output to) throws IOException {
        if (!to.isTerminal()) {
            byte[] first = from.readNBytes(CHUNK);
            if (first.length > 0) {
                // What reads the pipe may write to the terminal.
                progress.clear();
                to.stream().write(first);
                from.transferTo(to.stream());
                to.flush();
            }
            return;
        }
        Reader text = new InputStreamReader(from, StandardCharsets.UTF_8);
        char[] chars = new char[CHUNK];
        char last = '\n';
        for (int read; (read = text.read(chars)) > 0; last = chars[read - 1]) {
            progress.clear();
            to.print(SafeText.block(new String(chars, 0, read)));
        }
        to.print(last == '\n' ? "" : "\n");
        to.flush();
    }

    private void printJson(String item, @Nullable Task task, @Nullable Run run, InputStream out, InputStream err) {
        call.out().json(json -> {
            json.writeStartObject().writeStringProperty("item", item);
            if (scratch == null && task != null) {
                json.writeNumberProperty("task_id", task.id());
            } else {
                json.writeNullProperty("task_id");
            }
            json.writeStringProperty(
                    "status", task == null ? null : task.status().toString());
            Json.number(json, "exit_code", run == null ? OptionalInt.empty() : run.exitCode());
            Json.string(json, "error", task == null ? Optional.empty() : task.lastError());
            json.writeName("output").writeString(new InputStreamReader(out, StandardCharsets.UTF_8), -1);
            json.writeName("stderr").writeString(new InputStreamReader(err, StandardCharsets.UTF_8), -1);
            json.writeEndObject();
        });
    }
}
