package io.kanban.cli.command.schedule;

import io.kanban.Board;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Schedule;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.command.task.TaskOptions;
import io.kanban.cli.command.transfer.TaskFile;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.schedule.ScheduledFile;
import io.kanban.internal.model.ScheduleDefinition;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "set",
        modelTransformer = ScheduleSetCommand.RefusedOptions.class,
        customSynopsis = {
            "kanban schedule set NAME (--cron EXPR | --every DURATION) [OPTIONS] --file PIPELINE",
            "kanban schedule set NAME (--cron EXPR | --every DURATION) [OPTIONS] [-- PROGRAM [ARGUMENT]...]"
        },
        description = {
            "Create a schedule, or replace its definition.",
            "Each firing runs the file, or creates one task from the options below. Only --env, --cwd and --lane go with --file. Setting a schedule again keeps its pause and its past firings."
        },
        footer = {
            "kanban schedule set nightly --cron '0 2 * * *' --zone Europe/Berlin --file nightly.yaml --keep 30",
            "kanban schedule set sync --every 15m --timeout 10m -- ./sync.sh",
            "kanban schedule set plants --cron '0 9 * * mon' --title 'Water the plants' --lane chores"
        })
final class ScheduleSetCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "Up to 200 characters, without @ or /.")
    private String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TITLE", description = "The same as --title.")
    private @Nullable String titleAsParameter;

    @Mixin
    private TimingOptions timing = new TimingOptions();

    @Option(
            names = "--missed",
            paramLabel = "POLICY",
            description = "After downtime, fire the latest missed instant, all, or skip them. Default: latest.")
    private String missed = "latest";

    @Option(
            names = "--overlap",
            paramLabel = "POLICY",
            description = "While the firing before is unfinished: skip, queue or allow. Default: skip.")
    private String overlap = "skip";

    @Option(
            names = "--keep",
            paramLabel = "N",
            description = "Remove the batches that succeeded, apart from the newest N firings. Default: keep all.")
    private @Nullable Integer keep;

    @Option(
            names = "--file",
            paramLabel = "PIPELINE",
            description = "A file that `kanban run` takes. It is checked now, and read at each firing.")
    private @Nullable String file;

    @Option(names = "--title", paramLabel = "TEXT", description = "The task's title. Default: NAME.")
    private @Nullable String title;

    @Mixin
    private TaskOptions options = new TaskOptions();

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) throws IOException {
        ScheduleDefinition.name(name);
        if ("-".equals(file)) {
            throw UsageChecks.error("--file cannot be stdin, because each firing reads it again");
        }
        NewSchedule definition = timing.start(call)
                .missed(missed)
                .overlap(overlap)
                .keep(keep)
                .file(file == null ? null : call.path("--file", file))
                .task(task(call))
                .build();
        Board board = call.boardToWrite();
        new ScheduledFile(board, TaskFile.scratch(call), call::notice).check(name, definition);
        Schedule schedule = board.schedules().set(name, definition);
        int exit = ScheduleText.tell(call, schedule, ScheduleText.outlook(schedule, call.now()));
        if (!call.json() && call.err().isTerminal()) {
            ScheduleText.warnIfUnattended(call, List.of(schedule));
        }
        return exit;
    }

    private NewTask task(CommandContext call) {
        UsageChecks.notBoth("TITLE", titleAsParameter != null, "--title", title != null);
        String given = title != null ? title : titleAsParameter;
        NewTask.Builder draft = NewTask.titled(given != null ? given : name)
                .createdFrom(call.invocation().directory());
        options.read(call).forEach(step -> step.accept(draft));
        options.notBefore(call).ifPresent(draft::notBefore);
        return draft.build();
    }

    /** Hides the options of {@code create} that a schedule refuses. They still parse, so that the error can say why. */
    static final class RefusedOptions implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            for (String name : List.of("--batch", "--not-before", "--after", "--after-any")) {
                OptionSpec option = command.findOption(name);
                command.remove(option).addOption(option.toBuilder().hidden(true).build());
            }
            return command;
        }
    }
}
