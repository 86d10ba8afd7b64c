package io.kanban.cli.command.task;

import io.kanban.Board;
import io.kanban.BulkChange;
import io.kanban.Run;
import io.kanban.TaskQuery;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.Failure;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.spi.RunOrigin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        customSynopsis = {
            "kanban cancel ID... [OPTIONS]",
            "kanban cancel [--batch BATCH] [--lane LANE] [--label LABEL] [OPTIONS]"
        },
        description =
                "Tasks that need them are skipped. The dispatcher ends a worker that it started; any other worker learns of it at its next heartbeat. Unfinished subtasks are cancelled too. For a task that has ended, this stops only those and a worker that still runs. With a filter, it cancels the unfinished matches, and says how many.",
        footer = {"kanban cancel 7 8", "kanban cancel --batch nightly", "kanban cancel build --wait && rm -r out/"})
public final class CancelCommand extends Subcommand {
    @Mixin
    private TaskChoice choice = new TaskChoice();

    @Option(names = "--wait", description = "Return only once their workers' processes are gone.")
    private boolean waits;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "With --wait: exit 124 after this long. The tasks stay cancelled.")
    private @Nullable Duration timeout;

    @Override
    public int run(CommandContext call) throws InterruptedException {
        if (timeout != null && !waits) {
            throw UsageChecks.error("--timeout needs --wait");
        }
        if (waits) {
            call.requireOwnProcess();
        }
        Optional<TaskQuery> filter = choice.filter().map(call::fewOrOwnProcess);
        if (filter.isPresent()) {
            BulkChange change = call.boardToWrite().tasks().cancelAll(filter.get());
            ChangeNotice.many(call, change, "cancelled", "a task that has ended cannot be cancelled");
            return waits ? awaitWorkers(call, change.ids()) : ExitCode.OK;
        }
        List<Long> ids = choice.ids(call);
        ChangeNotice.tasks(call, call.boardToWrite().tasks().cancel(ids));
        call.out().flush();
        return waits ? awaitWorkers(call, ids.stream().mapToLong(Long::longValue)) : ExitCode.OK;
    }

    private int awaitWorkers(CommandContext call, LongStream cancelled) throws InterruptedException {
        Board board = call.board();
        ChangeWatcher changes = new ChangeWatcher(board);
        // Wait for these particular runs and not for the tasks, or a retry by somebody else would prolong the wait.
        List<Run> left = new ArrayList<>();
        cancelled.forEach(
                id -> board.tasks().runs(id).stream().filter(Run::holding).forEach(left::add));
        long start = System.nanoTime();
        boolean warned = false;
        while (!left.isEmpty()) {
            if (!warned
                    && left.stream().anyMatch(RunOrigin::byDispatcher)
                    && board.stats().dispatchers().isEmpty()) {
                call.notice("only a dispatcher ends a worker, and none is running; start one with `kanban dispatch`");
                warned = true;
            }
            if (timeout != null && Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
                String message = "task " + left.get(0).taskId() + " is "
                        + board.tasks().get(left.get(0).taskId()).status() + ", but its worker has not ended yet";
                return call.fail(new Failure(ExitCode.TIMED_OUT, "timed_out", message, null));
            }
            changes.await(Duration.ofMillis(100));
            left.removeIf(run ->
                    board.tasks().runs(run.taskId()).stream().noneMatch(now -> now.id() == run.id() && now.holding()));
        }
        return ExitCode.OK;
    }
}
