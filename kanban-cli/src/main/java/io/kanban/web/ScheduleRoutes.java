package io.kanban.web;

import static io.kanban.web.Route.API;

import io.kanban.Firing;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Schedule;
import io.kanban.Schedules;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.schedule.ScheduleJson;
import io.kanban.format.schedule.ScheduleTimes;
import io.kanban.format.schedule.ScheduledFile;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import io.kanban.internal.cron.Cron;
import io.kanban.internal.cron.Timing;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The routes for schedules. */
final class ScheduleRoutes {
    private static final String ONE = API + "/schedules/{name}";

    private ScheduleRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.get(API + "/schedules", ScheduleRoutes::list, "start_after", "limit"),
                Route.get(ONE, call -> reply(call, schedules(call).get(name(call)))),
                new Route(
                        "PUT",
                        ONE,
                        List.of(),
                        List.of("cron", "every", "zone", "missed", "overlap", "keep", "file", "directory", "task"),
                        ScheduleRoutes::set),
                Route.of("DELETE", ONE, call -> reply(call, schedules(call).remove(name(call)))),
                change("pause", Schedules::pause),
                change("resume", Schedules::resume),
                Route.post(ONE + "/fire", ScheduleRoutes::fire),
                Route.post(ONE + "/backfill", ScheduleRoutes::backfill, "from", "to"),
                Route.get(ONE + "/firings", ScheduleRoutes::firings, "limit"),
                Route.get(
                        ONE + "/skips",
                        call -> call.replyAll(schedules(call).skips(name(call), limit(call)), BoardJson::event),
                        "limit"),
                Route.get(ONE + "/next", ScheduleRoutes::next, "after", "count"),
                Route.get(API + "/cron", ScheduleRoutes::preview, "expression", "zone", "after", "count"));
    }

    private static Route change(String verb, BiFunction<Schedules, String, Schedule> change) {
        return Route.post(ONE + "/" + verb, call -> {
            call.body();
            reply(call, change.apply(schedules(call), name(call)));
        });
    }

    private static void list(Exchange call) throws IOException {
        Optional<String> after = parameter(call, "start_after");
        List<Schedule> listed = after.isEmpty() && parameter(call, "limit").isEmpty()
                ? schedules(call).list()
                : schedules(call).list(after.orElse(""), limit(call));
        call.replyAll(listed, (out, schedule) -> ScheduleJson.schedule(out, schedule, call.tasks()));
    }

    private static void firings(Exchange call) throws IOException {
        call.replyAll(
                schedules(call).firings(name(call), limit(call)),
                (out, firing) -> ScheduleJson.result(out, firing, call.tasks()));
    }

    private static int limit(Exchange call) {
        return (int) call.query().limit();
    }

    private static void set(Exchange call) throws IOException {
        String name = ScheduleDefinition.name(name(call));
        RequestArguments body = call.body();
        Optional<String> cron = body.text("cron");
        Optional<Duration> every = body.duration("every");
        if (cron.isPresent() == every.isPresent()) {
            throw Checks.invalid("give one of cron and every");
        }
        NewSchedule.Builder draft = cron.map(NewSchedule::cron).orElseGet(() -> NewSchedule.every(every.orElseThrow()));
        draft.zone(zone(call, body.text("zone")));
        body.text("missed").ifPresent(draft::missed);
        body.text("overlap").ifPresent(draft::overlap);
        body.whole("keep", 1, Integer.MAX_VALUE).ifPresent(keep -> draft.keep(keep.intValue()));
        body.text("file").ifPresent(file -> draft.file(call.taskFields().path("file", file)));
        Map<String, @Nullable Object> task = RequestArguments.strict(
                        "task", body.value("task").orElse(Map.of()))
                .all();
        task.putIfAbsent("title", name);
        NewTask.Builder template = call.taskFields().create(task).toBuilder();
        body.text("directory")
                .ifPresent(path -> template.createdFrom(call.taskFields().path("directory", path)));
        NewSchedule definition = draft.task(template.build()).build();
        Path scratch = BoardInternals.of(call.board()).boardLocation().stateDirectory();
        new ScheduledFile(call.board(), scratch, notice -> {}).check(name, definition);
        reply(call, schedules(call).set(name, definition));
    }

    private static void fire(Exchange call) throws IOException {
        call.body();
        Firing firing = schedules(call).fire(name(call));
        call.http().status(firing.created() ? 201 : 200);
        call.reply(firing, ScheduleJson::firing);
    }

    private static void backfill(Exchange call) throws IOException {
        RequestArguments body = call.body();
        ZoneId zone = schedules(call).get(name(call)).definition().zone();
        Instant now = BoardInternals.of(call.board()).now();
        Instant from = ScheduleTimes.from("from", body.requiredText("from"), now, zone);
        Instant to = ScheduleTimes.to("to", body.requiredText("to"), now, zone);
        call.reply(schedules(call).backfill(name(call), from, to), ScheduleJson::backfill);
    }

    private static void next(Exchange call) throws IOException {
        NewSchedule definition = schedules(call).get(name(call)).definition();
        replyInstants(call, Timing.of(definition), definition.zone());
    }

    private static void preview(Exchange call) throws IOException {
        ZoneId zone = zone(call, parameter(call, "zone"));
        String expression = parameter(call, "expression").orElseThrow(() -> Checks.invalid("expression is missing"));
        replyInstants(call, Cron.checked(expression, zone), zone);
    }

    private static void replyInstants(Exchange call, Timing timing, ZoneId zone) throws IOException {
        Instant now = BoardInternals.of(call.board()).now();
        Instant after = parameter(call, "after")
                .map(text -> Times.parse("after", text, now, Zone.of(zone)))
                .orElse(now);
        long count = call.query().number("count", 1, Timing.MOST).orElse(5);
        call.replyAll(timing.upcoming(after, (int) count), (out, time) -> out.writeString(Json.iso(time)));
    }

    private static Optional<String> parameter(Exchange call, String name) {
        return Optional.ofNullable(call.query().text(name));
    }

    private static ZoneId zone(Exchange call, Optional<String> given) {
        return given.map(name -> ScheduleTimes.zone("zone", name)).orElseGet(call.zone()::id);
    }

    private static void reply(Exchange call, Schedule schedule) throws IOException {
        call.reply(out -> ScheduleJson.schedule(out, schedule, call.tasks()));
    }

    private static Schedules schedules(Exchange call) {
        return call.board().schedules();
    }

    private static String name(Exchange call) {
        return call.http().pathParam("name");
    }
}
