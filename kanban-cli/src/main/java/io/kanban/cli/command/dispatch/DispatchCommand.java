package io.kanban.cli.command.dispatch;

import io.kanban.Task;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.LauncherInfo;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.cli.logging.LogSetup;
import io.kanban.dispatch.internal.DispatcherLoop;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.TextTable;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "It takes the tasks that have a command, and runs each as a process with its own log. TERM, HUP or"
                        + " `kanban stop` ends it and leaves its workers for the next dispatcher to adopt; Ctrl-C ends them too.",
        footer = {
            "kanban dispatch --workers 4",
            "kanban dispatch --detach",
            "kanban dispatch --lane images --until-idle"
        })
public final class DispatchCommand extends Subcommand {
    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "The most tasks at once. Default: the number of cores.")
    private @Nullable Integer workers;

    @Option(names = "--lane", paramLabel = "LANE", description = "Only this lane; repeatable. Default: every lane.")
    private List<String> lanes = new ArrayList<>();

    @Option(
            names = "--until-idle",
            description =
                    "End when nothing more can run: exit 0 if every task that it ran is done or in review, else 1.")
    private boolean untilIdle;

    @Option(names = "--dry-run", description = "Print the tasks that it would start now, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--crash-grace",
            paramLabel = "DURATION",
            description = "How long after its start a worker that is merely not found counts as crashed."
                    + " Default: KANBAN_CRASH_GRACE_SECONDS, else 30s.")
    private @Nullable Duration crashGrace;

    @Option(names = "--kill-grace", paramLabel = "DURATION", description = "From TERM to KILL. Default: 5s.")
    private @Nullable Duration killGrace;

    @Option(names = "--standby", description = "If another holds the lock, wait for it and then take over.")
    private boolean standby;

    @Option(names = "--detach", description = "Run in the background, logging to dispatcher.log, and print the pid.")
    private boolean detach;

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        if (dryRun && (detach || standby)) {
            throw Checks.invalid("--dry-run cannot be combined with " + (detach ? "--detach" : "--standby"));
        }
        DispatcherSettings settings = DispatcherHost.settings(call, workers, lanes, null, crashGrace, killGrace);
        if (dryRun) {
            return preview(call, settings);
        }
        LockFile.requireUsable(call);
        return detach ? DetachedStart.start(call, options(call, settings), standby) : dispatch(call, settings);
    }

    private int dispatch(CommandContext call, DispatcherSettings settings) throws IOException, InterruptedException {
        LockFile file = LockFile.of(call.boardToWrite());
        if (LauncherInfo.script().isPresent() && !call.json()) {
            LogSetup.showInfo();
        }
        RunSummary summary = new RunSummary();
        try (DispatcherHost host = new DispatcherHost(call)) {
            Optional<DispatcherLock> lock = standby
                    ? standBy(call, file, host)
                    : Optional.of(DispatcherLock.acquire(file.path(), DispatcherLock.DISPATCHER));
            if (lock.isEmpty()) {
                return ExitCode.OK;
            }
            DispatcherLoop started =
                    host.start(settings, lock.get(), untilIdle ? summary::add : task -> {}, dispatch -> {
                        if (untilIdle) {
                            dispatch.endWhenIdle();
                        }
                    });
            if (!untilIdle) {
                host.warmUp();
            }
            host.awaitEnd();
            int exit = untilIdle ? summary.report(call) : ExitCode.OK;
            if (host.signal().equals(Optional.of(Signals.Signal.INT))) {
                return Signals.Signal.INT.exitCode();
            } else if (untilIdle && started.stopMode().isPresent()) {
                call.notice("stopped before it was idle");
                return ExitCode.NOT_ALL_WELL;
            }
            return exit;
        }
    }

    /** Empty if a signal came first. */
    private static Optional<DispatcherLock> standBy(CommandContext call, LockFile file, DispatcherHost host)
            throws InterruptedException {
        Optional<DispatcherLock> lock = file.tryAcquire(DispatcherLock.DISPATCHER);
        if (lock.isEmpty()) {
            call.notice("standing by: " + file.status().holder() + " holds the lock");
            // The holder may be a restore, which refuses while any process has the board open.
            call.releaseBoard();
        }
        while (lock.isEmpty() && host.signal().isEmpty()) {
            Thread.sleep(200);
            lock = file.tryAcquire(DispatcherLock.DISPATCHER);
        }
        return lock;
    }

    private static int preview(CommandContext call, DispatcherSettings settings) {
        Supervision supervision = BoardInternals.of(call.board()).supervision();
        int free = Math.max(0, settings.workers() - supervision.holding().size());
        List<Task> tasks = supervision.preview(settings.request(free, Set.of()));
        if (call.json()) {
            call.out().jsonArray(tasks.stream(), TaskJson::task);
        } else if (tasks.isEmpty()) {
            call.notice(free == 0 ? "nothing would start now: every slot is taken" : "nothing would start now");
        } else {
            TextTable table = new TextTable(
                    call.out()::line, call.out().style(), call.out().width(), "ID", "LANE", "TITLE");
            tasks.forEach(task -> table.row(task.id(), task.lane(), task.title()));
            table.finish();
        }
        return ExitCode.OK;
    }

    /** This command's options, for the process that it detaches. */
    private List<String> options(CommandContext call, DispatcherSettings settings) {
        List<String> options = new ArrayList<>();
        options.add("--workers=" + settings.workers());
        options.add("--crash-grace=" + Durations.format(settings.crashGrace()));
        options.add("--kill-grace=" + Durations.format(settings.killGrace()));
        settings.lanes().forEach(lane -> options.add("--lane=" + lane));
        Map.of("--until-idle", untilIdle, "--standby", standby, "--verbose", call.verbose())
                .forEach((flag, given) -> options.addAll(given ? List.of(flag) : List.of()));
        return options;
    }
}
