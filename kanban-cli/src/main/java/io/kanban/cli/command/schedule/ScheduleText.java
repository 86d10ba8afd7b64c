package io.kanban.cli.command.schedule;

import io.kanban.NewSchedule;
import io.kanban.Schedule;
import io.kanban.Stats;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.schedule.ScheduleJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import io.kanban.internal.text.Durations;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** The wording that the subcommands of {@code schedule} share. Times are those of the schedule's own zone. */
final class ScheduleText {
    private ScheduleText() {}

    static int tell(CommandContext call, Schedule schedule, String what) {
        return ChangeNotice.tell(
                call,
                out -> ScheduleJson.schedule(out, schedule, call.board().tasks()),
                () -> "Schedule " + SafeText.line(schedule.name()) + " " + what);
    }

    static String timing(NewSchedule definition) {
        return definition
                .expression()
                .orElseGet(() -> "every " + Durations.format(definition.period().orElseThrow()));
    }

    static String work(NewSchedule definition) {
        return definition.file().map(Path::toString).orElseGet(definition.task()::title);
    }

    static String local(Schedule schedule, Instant time) {
        return Times.local(time, Zone.of(schedule.definition().zone()));
    }

    static String next(Schedule schedule, Instant now) {
        return schedule.nextAt()
                .map(at -> local(schedule, at) + " (" + (at.isAfter(now) ? "" : "due ") + Times.relative(at, now) + ")")
                .orElse(schedule.paused() ? "paused" : "never");
    }

    static String outlook(Schedule schedule, Instant now) {
        return schedule.paused()
                ? "stays paused"
                : "fires next at " + next(schedule, now) + ", in "
                        + schedule.definition().zone().getId();
    }

    /** Says so if these schedules are waiting for a dispatcher or a worker that is not there. */
    static void warnIfUnattended(CommandContext call, List<Schedule> schedules) {
        List<Schedule> waiting = schedules.stream()
                .filter(schedule -> !schedule.paused() || schedule.queued() > 0)
                .toList();
        Stats stats = call.board().stats();
        if (waiting.isEmpty()
                || stats.dispatchers().stream().anyMatch(one -> one.problem().isEmpty())) {
            return;
        }
        if (!stats.dispatchers().isEmpty()) {
            call.notice("the dispatcher may not fire or run anything: "
                    + stats.dispatchers().get(0).problem().orElse(""));
        } else if (stats.workers().stream().noneMatch(one -> one.problem().isEmpty())) {
            call.notice("no dispatcher or library worker is running, so nothing will fire;"
                    + " start one with `kanban dispatch`");
        } else if (waiting.stream()
                .anyMatch(schedule -> !schedule.definition().task().command().isEmpty())) {
            call.notice("a library worker fires the schedules, but no dispatcher is there to run their commands;"
                    + " start one with `kanban dispatch`");
        }
    }
}
