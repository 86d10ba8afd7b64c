package io.kanban.cli.command.dispatch;

import io.kanban.DispatcherInfo;
import io.kanban.KanbanException;
import io.kanban.Stats;
import io.kanban.TryLaterException;
import io.kanban.WorkerInfo;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.format.time.Times;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.process.Processes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "It lists the library workers too. On a file board it needs the database only for those, so it answers"
                        + " when that is damaged or busy. On PostgreSQL it lists every host's dispatcher.",
        footer = {"kanban status", "kanban status --check || page-someone"})
public final class StatusCommand extends Subcommand {
    @Option(names = "--check", description = "Exit 1 unless a dispatcher has made a recent pass and is healthy.")
    private boolean check;

    private record Snapshot(
            LockStatus lock,
            Optional<DispatcherStatus> local,
            List<DispatcherInfo> dispatchers,
            List<WorkerInfo> workers,
            int running) {

        /**
         * Another host's problem counts only if no dispatcher is healthy, since its tasks are freed when their leases
         * lapse.
         */
        Optional<String> problem() {
            Optional<String> own = local.flatMap(DispatcherStatus::problem);
            if (own.isPresent()
                    || dispatchers.stream().anyMatch(one -> one.problem().isEmpty())) {
                return own;
            } else if (!dispatchers.isEmpty()) {
                return Optional.of("no dispatcher is healthy");
            }
            return Optional.of(
                    switch (lock.state()) {
                        case FREE -> "no dispatcher is running";
                        case HELD -> "no dispatcher is at work: " + lock.holder() + " holds the lock";
                        case UNUSABLE -> "no dispatcher can run: " + lock.problem();
                    });
        }
    }

    @Override
    public int run(CommandContext call) throws IOException {
        Snapshot snapshot;
        try {
            snapshot = look(call);
        } catch (TryLaterException away) {
            if (!check) {
                throw away;
            }
            call.notice(away.getMessage());
            return ExitCode.NOT_ALL_WELL;
        }
        if (call.json()) {
            json(call, snapshot);
        } else {
            print(call.out(), snapshot);
        }
        return check && snapshot.problem().isPresent() ? ExitCode.NOT_ALL_WELL : ExitCode.OK;
    }

    private static Snapshot look(CommandContext call) throws IOException {
        LockFile file = LockFile.of(call);
        LockStatus lock = file.status();
        Optional<DispatcherStatus> local = DispatcherStatus.read(file.stateDirectory(), lock);
        List<DispatcherInfo> dispatchers = new ArrayList<>();
        local.map(status -> status.view(Instant.now())).ifPresent(dispatchers::add);
        List<WorkerInfo> workers;
        if (call.choice().directory().isPresent()) {
            workers = workersOfFileBoard(call);
        } else {
            Stats stats = call.board().stats();
            workers = stats.workers();
            String here = Processes.hostName();
            stats.dispatchers().stream()
                    .filter(one -> local.isEmpty()
                            || one.pid() != local.get().pid()
                            || !one.host().equals(here))
                    .forEach(dispatchers::add);
        }
        int running = local.isPresent()
                ? local.get().running()
                : lock.problem() == null ? file.liveAttempts().size() : 0;
        return new Snapshot(lock, local, dispatchers, workers, running);
    }

    /** The rest of the answer must not depend on the database, nor wait long for it. */
    private static List<WorkerInfo> workersOfFileBoard(CommandContext call) {
        try {
            return call.obtain(call.opener().patience(Duration.ofSeconds(1)), false)
                    .stats()
                    .workers();
        } catch (KanbanException unreadable) {
            call.notice("cannot list the library workers: " + unreadable.getMessage());
            return List.of();
        }
    }

    private static void json(CommandContext call, Snapshot snapshot) {
        call.out().json(out -> {
            out.writeStartObject()
                    .writeBooleanProperty("healthy", snapshot.problem().isEmpty());
            Json.string(out, "problem", snapshot.problem());
            out.writeNumberProperty("running", snapshot.running());
            out.writeBooleanProperty("stopping", isStopping(snapshot));
            LockCommand.json(out.writeName("lock"), snapshot.lock());
            Json.array(out, "dispatchers", snapshot.dispatchers(), BoardJson::dispatcher);
            Json.array(out, "workers", snapshot.workers(), BoardJson::worker);
            out.writeEndObject();
        });
    }

    private static void print(Output out, Snapshot snapshot) {
        Style style = out.style();
        Instant now = Instant.now();
        if (snapshot.dispatchers().isEmpty()) {
            out.line(style.yellow(SafeText.line(snapshot.problem().orElse("")))
                    + (snapshot.running() == 0
                            ? ""
                            : "; " + SafeText.count(snapshot.running(), "worker") + " left running"));
        }
        for (DispatcherInfo one : snapshot.dispatchers()) {
            boolean isLocal = snapshot.local().isPresent()
                    && one.equals(snapshot.dispatchers().get(0));
            String health = one.problem().isPresent()
                    ? style.red("unhealthy")
                    : isLocal && isStopping(snapshot) ? style.yellow("stopping") : style.green("healthy");
            out.line("dispatcher on " + SafeText.line(one.host()) + ", pid " + one.pid() + ": " + health);
            one.problem().ifPresent(problem -> out.line("  problem    " + SafeText.line(problem)));
            out.line("  workers    "
                    + (isLocal ? snapshot.running() + " of " + one.workers() + " busy" : one.workers()));
            out.line("  serves     "
                    + lanes(one.lanes())
                    + one.batch()
                            .map(batch -> ", batch " + SafeText.line(batch))
                            .orElse(""));
            out.line("  started    " + Times.relative(one.startedAt(), now));
            out.line("  last pass  " + Times.relative(one.lastPassAt(), now));
        }
        snapshot.workers().forEach(worker -> print(out, worker, now));
    }

    private static void print(Output out, WorkerInfo worker, Instant now) {
        String health = worker.problem().isPresent()
                ? out.style().red("unhealthy")
                : out.style().green("healthy");
        out.line("library worker " + SafeText.line(worker.name() + " on " + worker.host()) + ", pid " + worker.pid()
                + ": " + health);
        worker.problem().ifPresent(problem -> out.line("  problem    " + problem));
        out.line("  handlers   " + Math.min(worker.running(), worker.concurrency()) + " of " + worker.concurrency()
                + " busy");
        out.line("  serves     " + lanes(worker.lanes()));
        List<String> takes = new ArrayList<>(worker.types());
        if (worker.takesUntyped()) {
            takes.add("tasks without a type");
        }
        out.line("  takes      " + SafeText.line(String.join(", ", takes)));
        out.line("  started    " + Times.relative(worker.startedAt(), now));
        out.line("  last seen  " + Times.relative(worker.lastSeenAt(), now));
    }

    private static String lanes(List<String> lanes) {
        return lanes.isEmpty() ? "every lane" : SafeText.line(String.join(", ", lanes));
    }

    private static boolean isStopping(Snapshot snapshot) {
        return snapshot.local().filter(DispatcherStatus::stopping).isPresent();
    }
}
