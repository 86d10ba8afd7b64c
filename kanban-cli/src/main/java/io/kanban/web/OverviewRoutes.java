package io.kanban.web;

import static io.kanban.web.Route.API;
import static io.kanban.web.Route.TASK;

import io.kanban.Board;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.format.summary.OverviewJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Overviews;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** The routes for timelines, graphs, their folds, and what holds a task up. */
final class OverviewRoutes {
    private final Overviews overviews;

    OverviewRoutes(Board board) {
        overviews = BoardInternals.of(board).overviews();
    }

    List<Route> all() {
        return List.of(
                Route.get(API + "/batches/{name}/timeline", this::timeline, "offset", "limit"),
                Route.get(API + "/graph", this::graph, "lane", "batch", "label", "q", "around"),
                Route.get(API + "/folds/{name}", this::members, "status", "start_after", "limit"),
                Route.get(
                        TASK + "/holders", call -> call.replyAll(overviews.holders(call.id()), OverviewJson::holder)));
    }

    private void timeline(Exchange call) throws IOException {
        int offset = (int) call.query().number("offset", 0, Integer.MAX_VALUE).orElse(0);
        call.reply(
                overviews.timeline(call.http().pathParam("name"), offset, (int)
                        call.query().limit()),
                OverviewJson::timeline);
    }

    private void graph(Exchange call) throws IOException {
        TaskQuery.Builder matches = call.query().scope();
        SearchMatches found =
                SearchMatches.of(call.board(), matches.build(), call.query().text("q"));
        if (found != null) {
            matches.ids(found.tasks().stream().map(Task::id).toList());
        }
        String around = call.query().text("around");
        call.reply(
                overviews.graph(
                        matches.build(),
                        around == null ? null : call.tasks().get(around).id()),
                OverviewJson::graph);
    }

    private void members(Exchange call) throws IOException {
        long limit = call.query().limit();
        List<Overviews.Outline> members = overviews.members(
                call.http().pathParam("name"),
                Set.copyOf(call.query().statuses()),
                call.query().count("start_after").orElse(0),
                (int) limit + 1);
        call.replyPage(members.stream(), limit, "start_after", Overviews.Outline::id, OverviewJson::outline);
    }
}
