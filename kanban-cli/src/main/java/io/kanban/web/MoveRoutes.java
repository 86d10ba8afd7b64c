package io.kanban.web;

import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.TaskJson;
import java.util.List;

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
                move("approve", (tasks, id, body) -> tasks.approve(id)),
                move(
                        "request-changes",
                        (tasks, id, body) -> tasks.requestChanges(id, body.requiredText("reason")),
                        "reason"));
    }

    private static Route move(String verb, Move move, String... fields) {
        return Route.post(
                Route.TASK + "/" + verb,
                call -> call.reply(move.make(call.tasks(), call.id(), call.body()), TaskJson::task),
                fields);
    }

    private static Task retry(Tasks tasks, long id, RequestArguments body) {
        return tasks.retry(List.of(id), retryOptions(body)).get(0);
    }

    static RetryOptions retryOptions(RequestArguments body) {
        RetryOptions options = body.flag("force") ? RetryOptions.none().force() : RetryOptions.none();
        options = body.flag("downstream") ? options.downstream() : options;
        return body.flag("fresh") ? options.fresh() : options;
    }
}
