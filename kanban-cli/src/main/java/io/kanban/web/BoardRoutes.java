package io.kanban.web;

import static io.kanban.web.Route.API;

import io.kanban.Lane;
import io.kanban.Lanes;
import io.kanban.Stats;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.ReviewJson;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiFunction;

/** The routes for the board as a whole: counts, lanes, resources and monitoring. */
final class BoardRoutes {

    private BoardRoutes() {}

    static List<Route> all(Activity activity) {
        return List.of(
                Route.get(API + "/stats", call -> call.reply(stats(call), BoardJson::stats), "batch", "lane", "label"),
                Route.get(
                        API + "/lanes",
                        call -> call.replyAll(call.board().lanes().list(), BoardJson::lane)),
                Route.get(
                        API + "/merges",
                        call -> call.replyAll(call.board().reviews().queue(), ReviewJson::merge)),
                lane("pause", Lanes::pause),
                lane("resume", Lanes::resume),
                Route.get(
                        API + "/resources",
                        call -> call.replyAll(call.board().lanes().resources(), BoardJson::resource)),
                Route.get(
                        "/metrics",
                        call -> call.open(Metrics.CONTENT_TYPE)
                                .write(Metrics.of(call.board(), activity).getBytes(StandardCharsets.UTF_8))),
                Route.get("/healthz", new HealthCheck()::answer));
    }

    private static Stats stats(Exchange call) {
        return BatchRoutes.scope(call)
                .map(scope -> call.tasks().stats(scope.build()))
                .orElseGet(call.board()::stats);
    }

    private static Route lane(String verb, BiFunction<Lanes, String, Lane> change) {
        return Route.post(API + "/lanes/{name}/" + verb, call -> {
            call.body();
            call.reply(change.apply(call.board().lanes(), call.http().pathParam("name")), BoardJson::lane);
        });
    }
}
