package io.kanban.cli.command.view;

import io.kanban.NotFoundException;
import io.kanban.Run;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {
            "kanban logs ID [OPTIONS]",
            "kanban logs [--batch BATCH] [--lane LANE] [--label LABEL] [OPTIONS]"
        },
        description =
                "A pipe or a file gets the bytes as the worker wrote them; on a terminal, control characters are spelled out. For an attempt on another host, it prints the end that the board stored. With a filter, it prints each match's log under a heading, or with --json as one object a line.",
        footer = {
            "kanban logs 7",
            "kanban logs build --attempt 1 --tail 50",
            "kanban logs --batch nightly --tail 5",
            "kanban logs -f \"$(kanban create -- make)\""
        })
public final class LogsCommand extends Subcommand {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Set<TaskStatus> MAY_RUN = EnumSet.of(TaskStatus.TODO, TaskStatus.READY, TaskStatus.RUNNING);

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The task's id or key.")
    private @Nullable String task;

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--attempt", paramLabel = "N", description = "The run with this number. Default: the latest.")
    private @Nullable Integer attempt;

    @Option(
            names = {"-n", "--tail"},
            paramLabel = "N",
            description = "Start with the last N lines.")
    private @Nullable Integer tail;

    @Option(
            names = {"-f", "--follow"},
            description =
                    "Keep printing, through retries, until the task ends or needs a person. With a filter, print each log as its run ends.")
    private boolean follow;

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        Checks.atLeast("--attempt", attempt == null ? 1 : attempt, 1);
        Checks.atLeast("--tail", tail == null ? 0 : tail, 0);
        filter.requireOr(task != null);
        if (follow) {
            call.requireOwnProcess();
        }
        if (task == null) {
            printMatches(call);
            return ExitCode.OK;
        }
        Tasks tasks = call.board().tasks();
        long id = tasks.get(task).id();
        List<Run> runs = tasks.runs(id);
        int latest = runs.isEmpty() ? 0 : runs.get(runs.size() - 1).number();
        int number = attempt != null ? attempt : Math.max(1, latest);
        if (attempt != null && number > latest && !follow) {
            throw noSuchAttempt(id, number, latest);
        }
        if (follow) {
            follow(call, id, number);
        } else if (runs.isEmpty()) {
            LogPrinter.printNone(call, id);
        } else {
            Run run = find(runs, number).orElseThrow(() -> noSuchAttempt(id, number, latest));
            new LogPrinter(call, run, tail, false).printRest();
        }
        return ExitCode.OK;
    }

    private void printMatches(CommandContext call) throws IOException, InterruptedException {
        UsageChecks.notBoth("--attempt", attempt != null, "--follow with a filter", follow);
        TaskQuery query = call.fewOrOwnProcess(
                filter.ofExistingBatch(call).includeArchived(true).build());
        ManyLogs logs = new ManyLogs(call, query, tail);
        if (logs.printExisting(attempt, follow) == 0 && !follow) {
            call.notice(attempt == null ? "no match has run yet" : "no match has an attempt " + attempt);
        }
        if (follow) {
            // A wait that times out counts every match, so a large batch is asked less often than its logs are read.
            long askAt = System.nanoTime();
            for (boolean settled = false; !settled; Thread.sleep(POLL.toMillis())) {
                long start = System.nanoTime();
                if (start - askAt >= 0) {
                    settled = !call.board().tasks().await(query, Duration.ZERO).timedOut();
                    askAt = start + 20 * (System.nanoTime() - start);
                }
                logs.printEnded(() -> {});
            }
            logs.printRest(() -> {});
        }
    }

    private void follow(CommandContext call, long id, int first) throws IOException, InterruptedException {
        Tasks tasks = call.board().tasks();
        ChangeWatcher changes = new ChangeWatcher(call.board());
        Run run = awaitRun(tasks, changes, id, first);
        if (attempt != null && (run == null || run.number() != first)) {
            throw noSuchAttempt(id, first, tasks.runs(id).size());
        } else if (run == null) {
            LogPrinter.printNone(call, id);
        }
        for (Integer lines = tail; run != null; lines = null) {
            LogPrinter printer = new LogPrinter(call, run, lines, true);
            while (find(tasks.runs(id), run.number()).filter(Run::holding).isPresent()) {
                printer.printNew();
                changes.await(POLL);
            }
            printer.printRest();
            run = attempt != null ? null : awaitRun(tasks, changes, id, run.number() + 1);
            if (run != null) {
                call.notice("attempt " + run.number());
            }
        }
    }

    /**
     * Waits for the run with this number, or the next one, since a restore skips numbers. Null if the task will not run
     * again.
     */
    private static @Nullable Run awaitRun(Tasks tasks, ChangeWatcher changes, long id, int number)
            throws InterruptedException {
        while (true) {
            // The status is read first, so that a run which starts and ends between the two reads is still found.
            boolean mayRun = MAY_RUN.contains(tasks.get(id).status());
            Optional<Run> run = tasks.runs(id).stream()
                    .filter(one -> one.number() >= number)
                    .findFirst();
            if (run.isPresent() || !mayRun) {
                return run.orElse(null);
            }
            changes.await(Duration.ofSeconds(1));
        }
    }

    private static Optional<Run> find(List<Run> runs, int number) {
        return runs.stream().filter(run -> run.number() == number).findFirst();
    }

    private static NotFoundException noSuchAttempt(long id, int number, int latest) {
        return new NotFoundException(
                "no_attempt",
                "task " + id + " has no attempt " + number + "; it has had " + SafeText.count(latest, "run"),
                null);
    }
}
