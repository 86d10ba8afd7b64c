package io.kanban.cli.command.schedule;

import io.kanban.NewSchedule;
import io.kanban.Schedule;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.schedule.ScheduleJson;
import io.kanban.format.text.TextTable;
import io.kanban.format.time.Times;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "list",
        description = "List the schedules, and say so if nothing is running that would fire them.",
        footer = "kanban schedule list --json")
final class ScheduleListCommand extends Subcommand {
    @Override
    public int run(CommandContext call) {
        List<Schedule> schedules = call.board().schedules().list();
        Tasks tasks = call.board().tasks();
        Output out = call.out();
        if (call.json()) {
            out.jsonArray(schedules.stream(), (json, schedule) -> ScheduleJson.schedule(json, schedule, tasks));
        } else if (schedules.isEmpty() && call.err().isTerminal()) {
            call.notice("there are no schedules; `kanban schedule set` makes one");
        } else {
            Instant now = call.now();
            TextTable table = new TextTable(
                    out::line, out.style(), out.width(), "SCHEDULE", "WHEN", "ZONE", "NEXT", "LAST", "RUNS");
            for (Schedule schedule : schedules) {
                NewSchedule definition = schedule.definition();
                table.row(
                        schedule.name(),
                        ScheduleText.timing(definition),
                        definition.zone().getId(),
                        ScheduleText.next(schedule, now),
                        last(schedule, tasks, now),
                        ScheduleText.work(definition));
            }
            table.finish();
        }
        out.flush();
        ScheduleText.warnIfUnattended(call, schedules);
        return ExitCode.OK;
    }

    private static String last(Schedule schedule, Tasks tasks, Instant now) {
        if (schedule.queued() > 0) {
            return schedule.queued() + " queued";
        }
        String verdict = ScheduleJson.lastVerdict(schedule, tasks)
                .map(word -> word + ", ")
                .orElse("");
        return schedule.lastFiring()
                .map(last -> verdict + Times.relative(last.scheduledAt(), now))
                .orElse("-");
    }
}
