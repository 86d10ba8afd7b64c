package io.kanban.web;

import io.kanban.Approval;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.format.field.Approvals;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.TaskJson;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The routes that change a task's status for an operator, such as cancel and retry. Each answers with the changed task.
 */
final class MoveRoutes {
    private MoveRoutes() {}

    private interface Move {
        Task make(Tasks tasks, long id, RequestArguments body);
    }

    static List<Route> all() {
        return List.of(
                move("promote", (tasks, id, body) -> tasks.promote(List.of(id)).get(0)),
                move(
                        "unblock",
                        (tasks, id, body) -> tasks.unblock(
                                        List.of(id), body.text("comment").orElse(null))
                                .get(0),
                        "comment"),
                move("cancel", (tasks, id, body) -> tasks.cancel(List.of(id)).get(0)),
                move("retry", MoveRoutes::retry, "force", "downstream", "fresh"),
                move("archive", (tasks, id, body) -> tasks.archive(List.of(id)).get(0)),
                Route.post(
                        Route.TASK + "/approve",
                        MoveRoutes::approve,
                        "merge",
                        "squash",
                        "into",
                        "comment",
                        "if_commit",
                        "if_version"),
                Route.post(
                        Route.TASK + "/request-changes",
                        MoveRoutes::requestChanges,
                        "reason",
                        "at",
                        "if_commit",
                        "if_version"));
    }

    private static Route move(String verb, Move move, String... fields) {
        return Route.post(
                Route.TASK + "/" + verb,
                call -> {
                    RequestArguments body = call.body();
                    call.reply(move.make(call.boardAsSeen(body).tasks(), call.id(), body), TaskJson::task);
                },
                Stream.concat(Stream.of(fields), Stream.of("if_version")).toArray(String[]::new));
    }

    private static Task retry(Tasks tasks, long id, RequestArguments body) {
        return tasks.retry(List.of(id), retryOptions(body)).get(0);
    }

    static RetryOptions retryOptions(RequestArguments body) {
        RetryOptions options = body.flag("force") ? RetryOptions.none().force() : RetryOptions.none();
        options = body.flag("downstream") ? options.downstream() : options;
        return body.flag("fresh") ? options.fresh() : options;
    }

    private static void approve(Exchange call) throws IOException {
        long id = call.id();
        RequestArguments body = call.body();
        Approval approval = Approvals.read(body).ifCommit(body.text("if_commit").orElse(null));
        call.reply(
                call.boardAsSeen(body).reviews().approve(List.of(id), approval).get(0), TaskJson::task);
    }

    private static void requestChanges(Exchange call) throws IOException {
        long id = call.id();
        RequestArguments body = call.body();
        call.reply(
                call.boardAsSeen(body)
                        .reviews()
                        .requestChanges(
                                id,
                                body.requiredText("reason"),
                                body.texts("at"),
                                body.text("if_commit").orElse(null)),
                TaskJson::task);
    }
}
