package io.kanban.cli.command.dispatch;

import io.kanban.DispatcherInfo;
import io.kanban.TryLaterException;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "On a file board it does not open the database, so it answers when that is damaged or busy. On"
                + " PostgreSQL it lists every host's dispatcher.",
        footer = {"kanban status", "kanban status --check || page-someone"})
public final class StatusCommand extends Subcommand {
    @Option(names = "--check", description = "Exit 1 unless a dispatcher has made a recent pass and is healthy.")
    private boolean check;

    private record Picture(
            LockStatus lock, Optional<DispatcherStatus> local, List<DispatcherInfo> dispatchers, int running) {

        /** Another host's trouble counts only if no dispatcher is well: its tasks return when their leases lapse. */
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
        Picture picture;
        try {
            picture = look(call);
        } catch (TryLaterException away) {
            if (!check) {
                throw away;
            }
            call.notice(away.getMessage());
            return ExitCode.NOT_ALL_WELL;
        }
        if (call.json()) {
            json(call, picture);
        } else {
            print(call.out(), picture);
        }
        return check && picture.problem().isPresent() ? ExitCode.NOT_ALL_WELL : ExitCode.OK;
    }

    private static Picture look(CommandContext call) throws IOException {
        LockFile file = LockFile.of(call);
        LockStatus lock = file.status();
        Optional<DispatcherStatus> local = DispatcherStatus.read(file.stateDirectory(), lock);
        List<DispatcherInfo> dispatchers = new ArrayList<>();
        local.map(status -> status.view(Instant.now())).ifPresent(dispatchers::add);
        if (call.choice().directory().isEmpty()) {
            String here = Processes.hostName();
            call.board().stats().dispatchers().stream()
                    .filter(one -> local.isEmpty()
                            || one.pid() != local.get().pid()
                            || !one.host().equals(here))
                    .forEach(dispatchers::add);
        }
        int running = local.isPresent()
                ? local.get().running()
                : lock.problem() == null ? file.liveAttempts().size() : 0;
        return new Picture(lock, local, dispatchers, running);
    }

    private static void json(CommandContext call, Picture picture) {
        call.out().json(out -> {
            out.writeStartObject()
                    .writeBooleanProperty("healthy", picture.problem().isEmpty());
            Json.string(out, "problem", picture.problem());
            out.writeNumberProperty("running", picture.running());
            out.writeBooleanProperty("stopping", isStopping(picture));
            LockCommand.json(out.writeName("lock"), picture.lock());
            Json.array(out, "dispatchers", picture.dispatchers(), BoardJson::dispatcher);
            out.writeEndObject();
        });
    }

    private static void print(Output out, Picture picture) {
        Style style = out.style();
        Instant now = Instant.now();
        if (picture.dispatchers().isEmpty()) {
            out.line(style.yellow(SafeText.line(picture.problem().orElse("")))
                    + (picture.running() == 0
                            ? ""
                            : "; " + SafeText.count(picture.running(), "worker") + " left running"));
        }
        for (DispatcherInfo one : picture.dispatchers()) {
            boolean isLocal = picture.local().isPresent()
                    && one.equals(picture.dispatchers().get(0));
            String health = one.problem().isPresent()
                    ? style.red("unhealthy")
                    : isLocal && isStopping(picture) ? style.yellow("stopping") : style.green("healthy");
            out.line("dispatcher on " + SafeText.line(one.host()) + ", pid " + one.pid() + ": " + health);
            one.problem().ifPresent(problem -> out.line("  problem    " + SafeText.line(problem)));
            out.line(
                    "  workers    " + (isLocal ? picture.running() + " of " + one.workers() + " busy" : one.workers()));
            out.line("  serves     "
                    + (one.lanes().isEmpty() ? "every lane" : SafeText.line(String.join(", ", one.lanes())))
                    + one.batch()
                            .map(batch -> ", batch " + SafeText.line(batch))
                            .orElse(""));
            out.line("  started    " + Times.relative(one.startedAt(), now));
            out.line("  last pass  " + Times.relative(one.lastPassAt(), now));
        }
    }

    private static boolean isStopping(Picture picture) {
        return picture.local().filter(DispatcherStatus::stopping).isPresent();
    }
}
