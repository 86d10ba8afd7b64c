package io.kanban.cli.command.dispatch;

import io.kanban.BoardUnusableException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

@Command(
        description =
                "One process at a time holds a board's lock on a host, and only its holder dispatches. The lock is"
                        + " FREE, HELD, or UNUSABLE where it can never be taken.",
        subcommands = {LockCommand.Status.class, LockCommand.Wait.class, LockCommand.Hold.class},
        footer = {"kanban lock status --porcelain", "kanban stop && kanban lock run -- ./upgrade.sh"})
public final class LockCommand {
    static void json(JsonGenerator out, LockStatus status) {
        out.writeStartObject().writeStringProperty("state", status.state().name());
        Json.number(out, "pid", status.pid());
        out.writeStringProperty("problem", status.problem()).writeEndObject();
    }

    @Command(
            name = "status",
            description = "Say whether the lock is free. It exits 0, or 7 if it is unusable, and disturbs nothing.",
            footer = "kanban lock status --porcelain")
    static final class Status extends Subcommand {
        @Option(names = "--porcelain", description = "Print the lines state=, pid= and problem=, always all three.")
        private boolean porcelain;

        @Override
        public int run(CommandContext call) {
            LockStatus status = look(call);
            String problem = SafeText.line(Objects.requireNonNullElse(status.problem(), ""));
            if (call.json()) {
                call.out().json(out -> json(out, status));
            } else if (porcelain) {
                String pid =
                        status.pid().isPresent() ? Long.toString(status.pid().getAsLong()) : "";
                call.out().line("state=" + status.state() + "\npid=" + pid + "\nproblem=" + problem);
            } else {
                call.out()
                        .line(status.state()
                                + (status.isHeld()
                                        ? " by " + SafeText.line(status.holder())
                                        : problem.isEmpty() ? "" : ": " + problem));
            }
            return status.state() == LockStatus.State.UNUSABLE ? ExitCode.UNUSABLE : ExitCode.OK;
        }

        private static LockStatus look(CommandContext call) {
            try {
                return LockFile.of(call).status();
            } catch (BoardUnusableException unusable) {
                return LockStatus.unusable(unusable.getMessage());
            }
        }
    }

    @Command(name = "wait", description = "Return once the lock is free.", footer = "kanban lock wait --timeout 1m")
    static final class Wait extends Subcommand {
        @Option(
                names = "--timeout",
                paramLabel = "DURATION",
                description = "Exit 124 after this long. Default: no limit.")
        private @Nullable Duration timeout;

        @Override
        public int run(CommandContext call) throws IOException, InterruptedException {
            LockFile file = LockFile.of(call);
            LockStatus status = LockFile.poll(
                            timeout, () -> Optional.of(file.usableStatus()).filter(now -> !now.isHeld()))
                    .orElseGet(file::usableStatus);
            if (call.json()) {
                call.out().json(out -> json(out, status));
            } else if (status.isHeld()) {
                call.notice("timed out: " + status.holder() + " holds the lock");
            }
            return status.isHeld() ? ExitCode.TIMED_OUT : ExitCode.OK;
        }
    }

    @Command(
            name = "run",
            customSynopsis = "kanban lock run [--wait DURATION] -- ARGV...",
            description =
                    "Run a program while no dispatcher can start, and exit as it does. Exit 4 if the lock is held.",
            footer = "kanban lock run --wait 1m -- ./upgrade.sh")
    static final class Hold extends Subcommand {
        private static final String ROLE = "lock-run";

        @Option(
                names = "--wait",
                paramLabel = "DURATION",
                description = "Wait this long for the lock. Default: not at all.")
        private Duration wait = Duration.ZERO;

        @Override
        protected boolean takesCommand() {
            return true;
        }

        // The lock is held for the block, and not otherwise used.
        @SuppressWarnings("try")
        @Override
        public int run(CommandContext call) throws IOException, InterruptedException {
            List<String> argv = call.command();
            if (argv == null || argv.isEmpty()) {
                throw Checks.invalid("give the program to run after --");
            }
            LockFile file = LockFile.of(call);
            try (DispatcherLock lock = LockFile.poll(wait, () -> file.tryAcquire(ROLE))
                    .orElseGet(() -> DispatcherLock.acquire(file.path(), ROLE))) {
                Process program = start(call, argv);
                // The lock must outlast the program. A terminal sends Ctrl-C to both.
                Signals.onEach(signal -> {
                    if (signal != Signals.Signal.INT) {
                        program.toHandle().destroy();
                    }
                });
                try {
                    return program.waitFor();
                } finally {
                    program.destroy();
                }
            }
        }

        private static Process start(CommandContext call, List<String> argv) {
            ProcessBuilder command = new ProcessBuilder(argv)
                    .directory(call.invocation().directory().toFile())
                    .inheritIO();
            command.environment().clear();
            command.environment().putAll(call.invocation().environment());
            try {
                return command.start();
            } catch (IOException failed) {
                throw Checks.invalid(String.valueOf(failed.getMessage()));
            }
        }
    }
}
