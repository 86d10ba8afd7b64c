package io.kanban.cli.command.dispatch;

import io.kanban.ConflictException;
import io.kanban.TryLaterException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.dispatch.internal.DispatcherLoop;
import io.kanban.dispatch.internal.StopMode;
import io.kanban.dispatch.internal.StopRequest;
import io.kanban.format.ExitCode;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "It ends this host's dispatcher, and returns once that has happened. Workers run on for the next"
                + " dispatcher to adopt; on PostgreSQL they are waited for. --drain and --kill also reach the workers that"
                + " an earlier dispatcher left.",
        footer = {"kanban stop", "kanban stop --drain --timeout 10m || kanban stop --kill"})
public final class StopCommand extends Subcommand {
    /** A dispatcher writes its status just after it takes the lock. */
    private static final Duration STARTING = Duration.ofSeconds(10);

    @Option(names = "--drain", description = "Start nothing more, and wait for the workers.")
    private boolean drain;

    @Option(names = "--kill", description = "End the workers as interrupted, which uses no attempt.")
    private boolean kill;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Exit 124 if it has not ended by then; the request stands. Default: no limit.")
    private @Nullable Duration timeout;

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        if (drain && kill) {
            throw Checks.invalid("give --drain or --kill, not both");
        }
        StopMode mode = kill ? StopMode.KILL : drain ? StopMode.DRAIN : StopMode.LEAVE;
        LockFile file = LockFile.of(call);
        Optional<DispatcherStatus> dispatcher = dispatcherOf(file);
        int before = file.liveAttempts().size();
        int exit = dispatcher.isEmpty()
                ? settleAlone(call, file, mode)
                : ask(file, dispatcher.get(), mode) ? ExitCode.OK : ExitCode.TIMED_OUT;
        if (dispatcher.isPresent()
                && exit == ExitCode.OK
                && !file.status().isHeld()
                && !file.liveAttempts().isEmpty()) {
            // It ended without reading the request, which happens if its board was moved.
            exit = settleAlone(call, file, mode);
        }
        boolean ended = exit != ExitCode.TIMED_OUT;
        int left = file.liveAttempts().size();
        if (call.json()) {
            call.out().json(out -> {
                out.writeStartObject().writeBooleanProperty("stopped", ended && dispatcher.isPresent());
                Json.number(
                        out,
                        "pid",
                        dispatcher.map(one -> OptionalLong.of(one.pid())).orElse(OptionalLong.empty()));
                out.writeNumberProperty("running", left).writeEndObject();
            });
        } else if (!ended || dispatcher.isEmpty() || left > 0 || call.err().isTerminal()) {
            String what = !ended
                    ? "timed out"
                    : dispatcher.isEmpty() ? "no dispatcher is running" : "the dispatcher has ended";
            String alone = dispatcher.isEmpty() && left < before
                    ? "; " + SafeText.count(before - left, "worker") + " ended"
                    : "";
            call.notice(what + alone + (left == 0 ? "" : "; still running: " + SafeText.count(left, "worker")));
        }
        return exit;
    }

    private static Optional<DispatcherStatus> dispatcherOf(LockFile file) throws IOException, InterruptedException {
        LockFile.poll(STARTING, () -> {
            LockStatus lock = file.usableStatus();
            boolean starting = DispatcherLock.DISPATCHER.equals(lock.role())
                    && DispatcherStatus.read(file.stateDirectory(), lock).isEmpty();
            return starting ? Optional.empty() : Optional.of(lock);
        });
        LockStatus lock = file.usableStatus();
        Optional<DispatcherStatus> dispatcher = DispatcherStatus.read(file.stateDirectory(), lock);
        if (lock.isHeld() && dispatcher.isEmpty()) {
            throw new ConflictException(
                    "lock_held", lock.holder() + " holds the lock, and takes no stop requests", "End it with kill.");
        }
        return dispatcher;
    }

    private boolean ask(LockFile file, DispatcherStatus dispatcher, StopMode mode)
            throws IOException, InterruptedException {
        try {
            StopRequest.send(file.stateDirectory(), dispatcher, mode);
        } catch (IOException failed) {
            throw new TryLaterException(
                    "stop_not_sent",
                    "cannot write the stop request: " + FileErrors.reason(failed),
                    "`kill " + dispatcher.pid() + "` ends the dispatcher too.",
                    failed);
        }
        return LockFile.poll(timeout, () -> hasEnded(file, dispatcher) ? Optional.of(true) : Optional.empty())
                .isPresent();
    }

    /** The pid alone does not tell, because the same process may start another dispatcher between two looks. */
    private static boolean hasEnded(LockFile file, DispatcherStatus dispatcher) throws IOException {
        LockStatus lock = file.status();
        return !dispatcher.holds(lock)
                || DispatcherStatus.read(file.stateDirectory(), lock)
                        .filter(present -> !present.instance().equals(dispatcher.instance()))
                        .isPresent();
    }

    /** Adopts the workers that have no dispatcher, just for as long as it takes to see them end. */
    private int settleAlone(CommandContext call, LockFile file, StopMode mode) throws InterruptedException {
        if (mode == StopMode.LEAVE
                || BoardInternals.of(call.board()).supervision().holding().isEmpty()) {
            return ExitCode.OK;
        }
        // Ctrl-C ends the wait, not the workers; except on a server, where they could not keep their leases.
        boolean onServer = BoardInternals.of(call.board()).boardLocation().spansHosts();
        try (DispatcherHost host = new DispatcherHost(call, onServer ? StopMode.KILL : StopMode.LEAVE)) {
            DispatcherLoop dispatch = host.start(
                    DispatcherHost.settings(call, null, List.of(), null, null, null),
                    DispatcherLock.acquire(file.path(), DispatcherLock.DISPATCHER),
                    task -> {},
                    unstarted -> unstarted.stop(mode));
            if (timeout == null) {
                host.awaitEnd();
            } else if (!dispatch.awaitEnd(timeout)) {
                return ExitCode.TIMED_OUT;
            }
            return host.signal().map(Signals.Signal::exitCode).orElse(ExitCode.OK);
        }
    }
}
