package io.kanban.cli.command.schedule;

import io.kanban.Backfill;
import io.kanban.Schedules;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.schedule.ScheduleJson;
import io.kanban.format.schedule.ScheduleTimes;
import io.kanban.format.text.SafeText;
import java.time.Instant;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backfill",
        description = {
            "Queue a firing for each past instant that has not fired, and print the batches.",
            "They run oldest first, and one at a time unless the schedule allows overlaps. Up to 1,000 are created at once, and the rest as those end. A time without an offset is in the schedule's zone."
        },
        footer = {
            "kanban schedule backfill nightly --from 2026-01-01 --to 2026-01-07",
            "kanban schedule backfill sync --from 6h --to 0s"
        })
final class ScheduleBackfillCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The schedule's name.")
    private String name = "";

    @Option(
            names = "--from",
            paramLabel = "TIME",
            required = true,
            description = "The first time, included: ISO 8601, or a duration before now.")
    private String from = "";

    @Option(
            names = "--to",
            paramLabel = "TIME",
            required = true,
            description = "The last time, included. A date alone includes that whole day.")
    private String to = "";

    @Override
    public int run(CommandContext call) {
        Schedules schedules = call.boardToWrite().schedules();
        ZoneId zone = schedules.get(name).definition().zone();
        Instant now = call.now();
        Backfill backfill = schedules.backfill(
                name, ScheduleTimes.from("--from", from, now, zone), ScheduleTimes.to("--to", to, now, zone));
        if (call.json()) {
            call.out().json(out -> ScheduleJson.backfill(out, backfill));
            return ExitCode.OK;
        }
        backfill.firings().forEach(firing -> call.out().line(firing.batch()));
        call.out().flush();
        if (backfill.existing() > 0) {
            call.notice("left out " + SafeText.count(backfill.existing(), "instant") + " that had fired before");
        } else if (backfill.firings().isEmpty()) {
            call.notice("the schedule has no past instant in that range");
        }
        if (backfill.remaining() > 0) {
            call.notice(SafeText.count(backfill.remaining(), "more instant") + " will be queued as these firings end");
        }
        return ExitCode.OK;
    }
}
