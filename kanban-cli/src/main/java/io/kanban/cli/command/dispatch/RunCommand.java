package io.kanban.cli.command.dispatch;

import io.kanban.Board;
import io.kanban.ConflictException;
import io.kanban.DispatcherInfo;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.WaitResult;
import io.kanban.cli.command.EnvOptions;
import io.kanban.cli.command.ReportPage;
import io.kanban.cli.command.transfer.TaskFile;
import io.kanban.cli.command.view.ManyLogs;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.format.ExitCode;
import io.kanban.format.file.FileFormat;
import io.kanban.format.text.SafeText;
import io.kanban.format.time.Zone;
import io.kanban.internal.text.Checks;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It imports the file as a batch, runs it, prints its report, and exits 0 if every task is done, else"
                        + " 1. It dispatches the batch itself unless another dispatcher is running. To go on with a batch after"
                        + " Ctrl-C, give its name again: rows with keys are not added twice.",
        footer = {"kanban run nightly.yaml", "kanban run jobs.csv --batch nightly-42 --workers 8"})
public final class RunCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "Tasks in any format that import reads, or - for stdin.")
    private String file = "";

    @Option(names = "--batch", paramLabel = "BATCH", description = "Default: the file's name and the time.")
    private @Nullable String batch;

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "The most tasks at once. Default: the number of cores.")
    private @Nullable Integer workers;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "One of import's formats. Default: what the file looks like.")
    private @Nullable String format;

    @Mixin
    private EnvOptions env = new EnvOptions();

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "After this long, stop as Ctrl-C does, and exit 124. Default: no limit.")
    private @Nullable Duration timeout;

    @Option(
            names = "--quiet",
            description = "Show no progress, and print nothing unless something went wrong. For cron.")
    private boolean quiet;

    @Option(names = "--output", description = "Print each task's log, whole, as it ends.")
    private boolean output;

    private @Nullable ManyLogs logs;

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        if (quiet) {
            call.holdNotices();
        }
        int exit = ExitCode.NOT_ALL_WELL;
        try {
            exit = runBatch(call);
            return exit;
        } finally {
            if (exit != ExitCode.OK) {
                call.releaseNotices();
            }
        }
    }

    private int runBatch(CommandContext call) throws IOException, InterruptedException {
        Long deadline = timeout == null ? null : MonotonicClock.now() + timeout.toMillis();
        String name = batch != null ? batch : newName(call);
        DispatcherSettings settings = DispatcherHost.settings(call, workers, List.of(), name, null, null);
        long size = importAs(call, name);
        if (batch == null && !call.json()) {
            call.notice("running " + SafeText.count(size, "task") + " as batch " + name);
        }
        BatchProgress progress = quiet ? BatchProgress.silent(call) : BatchProgress.of(call, size);
        BatchRun run = new BatchRun(call, settings, name, progress);
        Optional<WaitResult> result;
        int whenStopped;
        try (DispatcherHost host = new DispatcherHost(call)) {
            result = run.run(host, () -> printEnded(progress), deadline);
            whenStopped = host.signal()
                    .map(Signals.Signal::exitCode)
                    .orElse(run.timedOut() ? ExitCode.TIMED_OUT : ExitCode.NOT_ALL_WELL);
        }
        if (logs != null) {
            logs.printRest(() -> {});
        }
        int exit = result.map(ExitCode::of).orElse(whenStopped);
        if (!quiet || call.json() || exit != ExitCode.OK) {
            ReportPage.print(call, name);
        }
        if (result.isEmpty()) {
            call.notice((run.timedOut() ? "timed out: " : "") + whatRemains(call.board(), name));
        }
        return exit;
    }

    /** A reader that leaves early, as {@code head} does, must not stop the batch. */
    private boolean printEnded(BatchProgress progress) throws IOException {
        try {
            if (logs != null) {
                logs.printEnded(progress::clear);
            }
        } catch (Output.Lost lost) {
            logs = null;
        }
        return false;
    }

    private long importAs(CommandContext call, String name) throws IOException {
        LockFile.requireUsable(call);
        try (TaskFile tasks = TaskFile.read(
                call, file, name, format == null ? null : FileFormat.parse(format), null, env.read(call))) {
            if (tasks.size() == 0) {
                throw Checks.invalid("there is nothing to run in " + file);
            }
            Board board = call.boardToWrite();
            LockFile.of(board).usableStatus();
            List<TaskStatus> present = board.tasks().count(BatchRun.queryOf(name)).entrySet().stream()
                    .filter(count -> count.getValue() > 0)
                    .map(Map.Entry::getKey)
                    .toList();
            if (!present.isEmpty() && present.stream().allMatch(TaskStatus::isFinal)) {
                throw new ConflictException(
                        "batch_ended", "batch " + name + " has already ended", hintForEnded(board, name));
            }
            if (output) {
                // Before the import, since another dispatcher may start the first task at once.
                logs = new ManyLogs(call, BatchRun.queryOf(name), null);
                logs.includeRunning();
            }
            long created = tasks.importInto(board, false).created();
            if (!present.isEmpty() && created > 0) {
                call.notice("added " + SafeText.count(created, "task") + " to batch " + name + ", which existed");
            }
            return tasks.size();
        }
    }

    /**
     * Tells the user what is left after Ctrl-C. Our own dispatcher has ended by now, but another may carry the batch
     * on.
     */
    private static String whatRemains(Board board, String name) {
        String batch = " --batch " + SafeText.shell(List.of(name));
        return board.stats().dispatchers().stream()
                .filter(other -> serves(other, board, name))
                .findFirst()
                .map(other -> "no longer watching, but batch " + name + " goes on under the dispatcher with pid "
                        + other.pid() + " on " + other.host() + "; `kanban wait" + batch + "` waits for it, and"
                        + " `kanban cancel" + batch + "` ends it")
                .orElse("stopped before batch " + name + " had ended; `kanban dispatch --until-idle` runs the rest");
    }

    private static boolean serves(DispatcherInfo dispatcher, Board board, String name) {
        TaskQuery.Builder its = BatchRun.queryOf(name).toBuilder().limit(1);
        dispatcher.lanes().forEach(its::lane);
        return dispatcher.batch().orElse(name).equals(name)
                && board.tasks().list(its.build()).findAny().isPresent();
    }

    /** Suggests a retry command only if there is something for it to retry. */
    private static String hintForEnded(Board board, String name) {
        Map<TaskStatus, Long> counts =
                board.tasks().count(TaskQuery.builder().batch(name).build());
        String batch = " --batch " + SafeText.shell(List.of(name));
        if (counts.getOrDefault(TaskStatus.FAILED, 0L) > 0) {
            return "Give another --batch, or first use `kanban retry --failed" + batch + "`.";
        } else if (counts.getOrDefault(TaskStatus.CANCELLED, 0L) > 0) {
            return "Give another --batch, or first use `kanban retry" + batch + "`.";
        }
        return "To run the file afresh, give another --batch, or none.";
    }

    /** The random part keeps two runs of one file in one second apart. */
    private String newName(CommandContext call) {
        String stem = new File(file).getName().replaceFirst("\\.[^.]*$", "").replaceAll("[^A-Za-z0-9_]+", "-");
        String time = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .format(Zone.of(call.invocation().environment()).local(Instant.now()));
        return (stem.isEmpty() || stem.startsWith("-") ? "run" : stem.substring(0, Math.min(stem.length(), 60))) + "-"
                + time + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 5);
    }
}
