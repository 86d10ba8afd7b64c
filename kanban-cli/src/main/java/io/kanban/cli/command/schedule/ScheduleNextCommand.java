package io.kanban.cli.command.schedule;

import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.Json;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import io.kanban.internal.cron.Timing;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "next",
        customSynopsis = "kanban schedule next (NAME | --cron EXPR [--zone ZONE]) [--after TIME] [--count N]",
        description = "Print the next instants of a schedule or an expression, in UTC.",
        footer = {
            "kanban schedule next nightly",
            "kanban schedule next --cron '30 2 * * *' --zone America/New_York --after 2027-03-13 --count 3"
        })
final class ScheduleNextCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The schedule's name.")
    private @Nullable String name;

    @Mixin
    private TimingOptions timing = new TimingOptions();

    @Option(
            names = "--after",
            paramLabel = "TIME",
            description =
                    "Start after this time, which is in the schedule's zone unless it has an offset. Default: now.")
    private @Nullable String after;

    @Option(names = "--count", paramLabel = "N", description = "How many, up to 100,000. Default: 5.")
    private int count = 5;

    @Override
    public int run(CommandContext call) {
        UsageChecks.notBoth("NAME", name != null, "--cron, --every and --zone", timing.anyGiven());
        if (name == null && !timing.anyGiven()) {
            throw UsageChecks.error("give NAME or --cron");
        }
        // An expression can be tried out where there is no board.
        NewSchedule schedule = name != null
                ? call.board().schedules().get(name).definition()
                : timing.start(call).task(NewTask.titled("none").build()).build();
        Instant now = name != null ? call.now() : Instant.now();
        Instant start = after == null ? now : Times.parse("--after", after, now, Zone.of(schedule.zone()));
        List<Instant> instants = Timing.of(schedule).upcoming(start, count);
        if (call.json()) {
            call.out().jsonArray(instants.stream(), (out, time) -> out.writeString(Json.iso(time)));
        } else {
            instants.forEach(time -> call.out().line(time.toString()));
        }
        return ExitCode.OK;
    }
}
