package io.kanban.cli.command.dispatch;

import io.kanban.Task;
import io.kanban.cli.framework.Arguments;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.LauncherInfo;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Terminal;
import io.kanban.cli.warm.WarmServer;
import io.kanban.cli.warm.WarmUp;
import io.kanban.dispatch.internal.DispatcherLoop;
import io.kanban.dispatch.internal.StopMode;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.Threads;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a dispatcher for the length of a command, and stops it as the process's signals ask. */
final class DispatcherHost implements AutoCloseable {
    private static final Duration FOR_EVER = Duration.ofDays(365_000);
    private static final String IN_MEMORY = "/dev/shm";

    private final CommandContext call;
    private final StopMode onInterrupt;
    private final StopMode onOtherSignals;
    private volatile @Nullable DispatcherLoop dispatch;
    private volatile Signals.@Nullable Signal signal;
    private @Nullable WarmServer warm;

    DispatcherHost(CommandContext call) {
        this(call, StopMode.KILL);
    }

    DispatcherHost(CommandContext call, StopMode onInterrupt) {
        this(call, onInterrupt, StopMode.LEAVE);
    }

    DispatcherHost(CommandContext call, StopMode onInterrupt, StopMode onOtherSignals) {
        this.onInterrupt = onInterrupt;
        this.onOtherSignals = onOtherSignals;
        this.call = call;
        Signals.onEach(received -> {
            signal = received;
            passOnSignal();
        });
    }

    static DispatcherSettings settings(
            CommandContext call,
            @Nullable Integer workers,
            List<String> lanes,
            @Nullable String batch,
            @Nullable Duration crashGrace,
            @Nullable Duration killGrace) {
        Map<String, String> environment = call.invocation().environment();
        return new DispatcherSettings(
                workers == null ? DispatcherSettings.defaultWorkers() : (int) Checks.atLeast("--workers", workers, 1),
                lanes.stream()
                        .map(lane -> Checks.name("--lane", lane))
                        .distinct()
                        .toList(),
                batch,
                crashGrace != null ? crashGrace : DispatcherSettings.crashGraceFrom(environment, call::notice),
                killGrace != null ? killGrace : DispatcherSettings.DEFAULT_KILL_GRACE,
                environment,
                LauncherInfo.script().map(Path::getParent).orElse(null),
                false);
    }

    /** Starts a dispatcher, which releases the lock when it ends. {@code prepare} is called just before it starts. */
    DispatcherLoop start(
            DispatcherSettings settings, DispatcherLock lock, Consumer<Task> onEnd, Consumer<DispatcherLoop> prepare) {
        DispatcherLoop started;
        try {
            started = new DispatcherLoop(call.board(), settings, lock, onEnd);
        } catch (RuntimeException cannotOpen) {
            lock.close();
            throw cannotOpen;
        }
        if (!settings.scratchBoard()) {
            serveLaunchers();
        }
        prepare.accept(started);
        dispatch = started;
        passOnSignal();
        return started.start();
    }

    /**
     * Has this JVM load and compile the code of the commands that it serves, in the background. It is for a dispatcher
     * that stays: one that runs a batch needs its processors for that.
     */
    void warmUp() {
        if (warm != null && !"0".equals(call.invocation().variable("KANBAN_WARM_UP"))) {
            Threads.start("warm-up", DispatcherHost::serveScratchBoard);
        }
    }

    @SuppressWarnings("try") // The scratch board is reached through its command.
    private static void serveScratchBoard() {
        // In memory, its commits take nothing from the real board's disk.
        Map<String, String> variables = Files.isWritable(Path.of(IN_MEMORY)) ? Map.of("TMPDIR", IN_MEMORY) : Map.of();
        OutputStream nowhere = OutputStream.nullOutputStream();
        CommandContext own = new CommandContext(
                new Invocation(
                        List.of(),
                        variables,
                        Path.of("/"),
                        InputStream.nullInputStream(),
                        nowhere,
                        nowhere,
                        Terminal.NONE,
                        BoardSource.OPENING),
                new Arguments(List.of()));
        try (ScratchBoard scratch = ScratchBoard.open(own)) {
            WarmUp.run(own.board());
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(DispatcherHost.class).debug("The first commands will be slower", failure);
        }
    }

    private void serveLaunchers() {
        Optional<String> build = LauncherInfo.build();
        if (warm == null && build.isPresent()) {
            try {
                warm = WarmServer.start(
                        call.board(),
                        call.choice().location(),
                        call.invocation().environment(),
                        build.get());
            } catch (IOException failure) {
                call.notice("cannot serve short commands, so each will start a JVM: " + FileErrors.reason(failure));
            }
        }
    }

    /** The last signal that the process received. */
    Optional<Signals.Signal> signal() {
        return Optional.ofNullable(signal);
    }

    void awaitEnd() throws InterruptedException {
        DispatcherLoop running = dispatch;
        if (running != null) {
            running.awaitEnd(FOR_EVER);
        }
    }

    /** Ends the dispatcher's workers as Ctrl-C does, and waits for that. */
    void kill() {
        DispatcherLoop running = dispatch;
        if (running != null) {
            running.stop(StopMode.KILL);
            running.close();
        }
    }

    /** The board is closed after the command, so the dispatcher must have ended by then, even after an interrupt. */
    @Override
    public void close() {
        DispatcherLoop running = dispatch;
        try {
            if (running != null) {
                running.close();
            }
        } finally {
            if (warm != null) {
                warm.close();
            }
        }
    }

    private void passOnSignal() {
        DispatcherLoop running = dispatch;
        if (running != null && signal != null) {
            running.stop(signal == Signals.Signal.INT ? onInterrupt : onOtherSignals);
        }
    }
}
