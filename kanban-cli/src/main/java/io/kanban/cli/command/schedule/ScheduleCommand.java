package io.kanban.cli.command.schedule;

import io.kanban.Firing;
import io.kanban.Schedule;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.schedule.ScheduleJson;
import io.kanban.format.text.SafeText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Each firing is the batch NAME@TIME, and no instant fires twice. Any dispatcher or library worker"
                + " fires what is due. The tasks get KANBAN_SCHEDULED_AT and KANBAN_SCHEDULED_DATE.",
        subcommands = {
            ScheduleSetCommand.class,
            ScheduleListCommand.class,
            ScheduleShowCommand.class,
            ScheduleCommand.Pause.class,
            ScheduleCommand.Resume.class,
            ScheduleCommand.Remove.class,
            ScheduleCommand.Fire.class,
            ScheduleBackfillCommand.class,
            ScheduleNextCommand.class,
            ScheduleLoadCommand.class
        },
        footer = {
            "kanban schedule set nightly --cron '0 2 * * *' --zone Europe/Berlin --file nightly.yaml",
            "kanban schedule set sync --every 15m -- ./sync.sh",
            "kanban schedule backfill nightly --from 2026-01-01 --to 2026-01-07"
        })
public final class ScheduleCommand {
    private static final String NAME = "The schedule's name.";

    @Command(
            name = "pause",
            description = "Stop the clock from firing a schedule. Its firings so far go on.",
            footer = "kanban schedule pause nightly")
    static final class Pause extends Subcommand {
        @Parameters(paramLabel = "NAME", description = NAME)
        private String name = "";

        @Override
        public int run(CommandContext call) {
            return ScheduleText.tell(call, call.boardToWrite().schedules().pause(name), "is paused");
        }
    }

    @Command(
            name = "resume",
            description = "Let a schedule fire again. The instants of its pause are skipped.",
            footer = "kanban schedule resume nightly")
    static final class Resume extends Subcommand {
        @Parameters(paramLabel = "NAME", description = NAME)
        private String name = "";

        @Override
        public int run(CommandContext call) {
            Schedule schedule = call.boardToWrite().schedules().resume(name);
            return ScheduleText.tell(call, schedule, ScheduleText.outlook(schedule, call.now()));
        }
    }

    @Command(
            name = "rm",
            description = "Remove a schedule, and cancel its firings that have not started.",
            footer = "kanban schedule rm nightly")
    static final class Remove extends Subcommand {
        @Parameters(paramLabel = "NAME", description = NAME)
        private String name = "";

        @Override
        public int run(CommandContext call) {
            Schedule was = call.boardToWrite().schedules().remove(name);
            if (was.queued() > 0) {
                call.notice("cancelled " + SafeText.count(was.queued(), "queued firing"));
            }
            return ScheduleText.tell(call, was, "is removed");
        }
    }

    @Command(
            name = "fire",
            description = {
                "Fire a schedule now, and print the batch.",
                "It works on a paused schedule too. Unless the schedule allows overlaps, the firing waits for those that are unfinished."
            },
            footer = "kanban wait --batch \"$(kanban schedule fire nightly)\"")
    static final class Fire extends Subcommand {
        @Parameters(paramLabel = "NAME", description = NAME)
        private String name = "";

        @Override
        public int run(CommandContext call) {
            Firing firing = call.boardToWrite().schedules().fire(name);
            if (call.json()) {
                call.out().json(out -> ScheduleJson.firing(out, firing));
            } else {
                call.out().line(firing.batch());
            }
            if (!firing.created()) {
                call.notice("it has already fired for this second, so nothing was added");
            }
            return ExitCode.OK;
        }
    }
}
