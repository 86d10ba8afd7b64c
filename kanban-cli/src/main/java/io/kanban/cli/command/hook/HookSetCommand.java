package io.kanban.cli.command.hook;

import io.kanban.Hook;
import io.kanban.HookSettings;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "set",
        customSynopsis = {
            "kanban hook set NAME --on KIND[,KIND]... [OPTIONS]",
            "    (--url URL | --to-lane LANE | --shell SCRIPT | -- PROGRAM [ARGUMENT]...)"
        },
        description = {
            "Add a hook, or replace all of its settings.",
            "It matches what happens from now on. A hook that is replaced keeps its pause and its deliveries."
        },
        footer = {
            "kanban hook set team --on batch-failed,blocked --url \"$CHAT_WEBHOOK\"",
            "kanban hook set mail --on failed --gather 5m --shell 'mail ops < \"$KANBAN_PAYLOAD_FILE\"'",
            "kanban hook set triage --on failed --lane builds --to-lane agents"
        })
final class HookSetCommand extends HookCommand.OnHook {
    @Option(
            names = "--on",
            paramLabel = "KIND",
            split = ",",
            description = "What to match: done, failed, blocked, review, cancelled, skipped, batch-done, batch-failed"
                    + " or schedule-skipped.")
    private List<String> kinds = new ArrayList<>();

    @Option(names = "--lane", paramLabel = "LANE", description = "Only this lane's tasks, and batches that have one.")
    private @Nullable String lane;

    @Option(
            names = "--label",
            paramLabel = "LABEL",
            description = "Only tasks with this label, and batches that have one.")
    private @Nullable String label;

    @Option(
            names = "--gather",
            paramLabel = "DURATION",
            description = "Wait this long after a match, then deliver one digest of them all.")
    private @Nullable Duration gather;

    @Option(names = "--url", paramLabel = "URL", description = "Post each payload here, as a Standard Webhook.")
    private @Nullable String url;

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "Sign the posts with the whsec_ secret in this file. Only its path is stored.")
    private @Nullable String secretFile;

    @Option(names = "--to-lane", paramLabel = "LANE", description = "Put each delivery in this lane, for a worker.")
    private @Nullable String toLane;

    @Option(
            names = "--shell",
            paramLabel = "SCRIPT",
            description = "Run this text with sh -c. The payload is in KANBAN_PAYLOAD_FILE.")
    private @Nullable String shell;

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) {
        List<String> command = UsageChecks.command(call, shell);
        if (kinds.isEmpty()) {
            throw UsageChecks.error("give --on, with the kinds to match, such as --on failed,blocked");
        }
        if (Stream.of(url, toLane, command).filter(Objects::nonNull).count() != 1) {
            throw UsageChecks.error("give exactly one of --url, --to-lane, --shell and a command after --");
        }
        BuilderEdits<HookSettings> steps = new BuilderEdits<>();
        kinds.forEach(kind -> steps.ifGiven(kind.strip(), HookSettings::on));
        steps.ifGiven(lane, HookSettings::lane);
        steps.ifGiven(label, HookSettings::label);
        steps.ifGiven(gather, HookSettings::gather);
        steps.ifGiven(url, HookSettings::url);
        steps.ifGiven(secretFile == null ? null : call.path("--secret-file", secretFile), HookSettings::secretFile);
        steps.ifGiven(toLane, HookSettings::toLane);
        steps.ifGiven(command, HookSettings::command);
        steps.ifGiven(call.invocation().directory(), HookSettings::cwd);
        Hook hook =
                call.boardToWrite().hooks().set(name, settings -> steps.list().forEach(step -> step.accept(settings)));
        String window = hook.gather()
                .map(time -> ", gathered for " + Durations.format(time) + ",")
                .orElse("");
        int exit = HookCommand.tell(
                call, hook, "delivers " + HookCommand.matches(hook) + window + " to " + HookCommand.target(hook));
        if (hook.paused()) {
            call.notice("hook " + name + " is still paused: `kanban hook resume " + name + "` lets it go on");
        }
        return exit;
    }
}
