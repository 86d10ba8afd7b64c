package io.kanban.cli.command.schedule;

import io.kanban.NewSchedule;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.schedule.ScheduleTimes;
import io.kanban.format.time.Zone;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say when a schedule fires. */
final class TimingOptions {
    @Option(
            names = "--cron",
            paramLabel = "EXPR",
            description = "Minute, hour, day of the month, month and day of the week; or @hourly, @daily and so on.")
    private @Nullable String cron;

    @Option(
            names = "--every",
            paramLabel = "DURATION",
            description = "Whole seconds, counted from 1970 in UTC: 15m fires at :00, :15, :30 and :45.")
    private @Nullable Duration every;

    @Option(names = "--zone", paramLabel = "ZONE", description = "Such as Europe/Berlin. Default: yours.")
    private @Nullable String zone;

    boolean anyGiven() {
        return cron != null || every != null || zone != null;
    }

    NewSchedule.Builder start(CommandContext call) {
        UsageChecks.notBoth("--cron", cron != null, "--every", every != null);
        NewSchedule.Builder schedule;
        if (cron != null) {
            schedule = NewSchedule.cron(cron);
        } else if (every != null) {
            schedule = NewSchedule.every(every);
        } else {
            throw UsageChecks.error("give --cron or --every");
        }
        return schedule.zone(
                zone != null
                        ? ScheduleTimes.zone("--zone", zone)
                        : Zone.of(call.invocation().environment()).id());
    }
}
