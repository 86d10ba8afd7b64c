package io.kanban.cli.command.schedule;

import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Schedule;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.schedule.ScheduleJson;
import io.kanban.format.text.SafeText;
import io.kanban.internal.model.Definition;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Show a schedule, with its next and its last firing.",
        footer = "kanban schedule show nightly")
final class ScheduleShowCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The schedule's name.")
    private String name = "";

    @Override
    public int run(CommandContext call) {
        Schedule schedule = call.board().schedules().get(name);
        Tasks tasks = call.board().tasks();
        if (call.json()) {
            call.out().json(out -> ScheduleJson.schedule(out, schedule, tasks));
        } else {
            printDefinition(call.out(), schedule);
            printState(call.out(), schedule, tasks, call.now());
            call.out().flush();
            ScheduleText.warnIfUnattended(call, List.of(schedule));
        }
        return ExitCode.OK;
    }

    private static void printDefinition(Output out, Schedule schedule) {
        NewSchedule definition = schedule.definition();
        NewTask task = definition.task();
        Definition fields = Definition.of(task);
        field(out, "Schedule", schedule.name());
        field(out, "When", ScheduleText.timing(definition));
        field(out, "Zone", definition.zone().getId());
        field(out, "Missed", definition.missed());
        field(out, "Overlap", definition.overlap());
        field(
                out,
                "Keep",
                definition.keep().isPresent() ? "" + definition.keep().getAsInt() : "");
        field(out, "File", definition.file().map(Path::toString).orElse(""));
        if (definition.file().isEmpty()) {
            field(out, "Title", fields.title);
            field(out, "Command", fields.command.isEmpty() ? "" : SafeText.shell(fields.command));
        }
        field(out, "Lane", fields.lane);
        field(
                out,
                "Directory",
                fields.command.isEmpty() ? "" : Objects.requireNonNullElse(fields.cwd, fields.createdFrom));
        field(out, "Variables", String.join(", ", fields.env.keySet()));
    }

    private static void printState(Output out, Schedule schedule, Tasks tasks, Instant now) {
        String verdict = ScheduleJson.lastVerdict(schedule, tasks).orElse("removed");
        field(out, "Next", ScheduleText.next(schedule, now));
        field(
                out,
                "Last",
                schedule.lastFiring()
                        .map(last -> last.batch() + " (" + verdict + ")")
                        .orElse("it has not fired yet"));
        field(out, "Queued", schedule.queued() == 0 ? "" : SafeText.count(schedule.queued(), "firing"));
        field(out, "Last skip", schedule.lastSkip().orElse(""));
    }

    private static void field(Output out, String label, String value) {
        if (!value.isEmpty()) {
            out.line(out.style().bold(String.format("%-11s", label)) + SafeText.line(value));
        }
    }
}
