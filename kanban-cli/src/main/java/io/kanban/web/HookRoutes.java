package io.kanban.web;

import static io.kanban.web.Route.API;

import io.kanban.Hook;
import io.kanban.Hooks;
import io.kanban.Task;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.HookJson;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/** The routes for hooks and their deliveries. */
final class HookRoutes {
    private static final String HOOK = API + "/hooks/{name}";

    private HookRoutes() {}

    /** @param directory where commands start, and what a relative path is taken from */
    static List<Route> all(Path directory) {
        return List.of(
                Route.get(API + "/hooks", call -> call.replyAll(hooks(call).list(), HookJson::hook)),
                Route.get(HOOK, call -> call.reply(hooks(call).get(name(call)), HookJson::hook)),
                new Route(
                        "PUT",
                        HOOK,
                        List.of(),
                        List.of(
                                "on",
                                "lane",
                                "label",
                                "gather",
                                "url",
                                "secret_file",
                                "to_lane",
                                "command",
                                "shell",
                                "cwd"),
                        call -> set(call, directory)),
                Route.of("DELETE", HOOK, call -> call.reply(hooks(call).remove(name(call)), HookJson::hook)),
                change("pause", Hooks::pause),
                change("resume", Hooks::resume),
                Route.post(HOOK + "/test", call -> {
                    call.body();
                    call.reply(hooks(call).test(name(call)), TaskJson::task);
                }),
                Route.post(HOOK + "/retry", call -> {
                    call.body();
                    call.reply(hooks(call).retry(name(call)), HookJson::retried);
                }),
                Route.get(HOOK + "/deliveries", HookRoutes::deliveries, "start_after", "limit"),
                Route.post(HOOK + "/deliveries/{id}/retry", call -> {
                    call.body();
                    call.reply(hooks(call).retry(name(call), call.id()), TaskJson::task);
                }));
    }

    private static void set(Exchange call, Path directory) throws IOException {
        RequestArguments body = call.body();
        if (body.value("command").isPresent() && body.value("shell").isPresent()) {
            throw Checks.invalid("give command or shell, not both");
        }
        Hook hook = hooks(call).set(name(call), settings -> {
            settings.cwd(body.text("cwd")
                    .map(path -> call.taskFields().path("cwd", path))
                    .orElse(directory));
            body.texts("on").forEach(settings::on);
            body.text("lane").ifPresent(settings::lane);
            body.text("label").ifPresent(settings::label);
            body.duration("gather").ifPresent(settings::gather);
            body.text("url").ifPresent(settings::url);
            body.text("secret_file").map(file -> resolve(directory, file)).ifPresent(settings::secretFile);
            body.text("to_lane").ifPresent(settings::toLane);
            body.text("shell").ifPresent(text -> settings.command(List.of("sh", "-c", Checks.someText("shell", text))));
            if (body.value("command").isPresent()) {
                settings.command(words(body));
            }
        });
        call.reply(hook, HookJson::hook);
    }

    private static List<String> words(RequestArguments body) {
        List<?> words = body.list("command");
        if (!words.stream().allMatch(String.class::isInstance)) {
            throw Checks.invalid("command must be an array of strings");
        }
        return words.stream().map(String.class::cast).toList();
    }

    private static Path resolve(Path directory, String file) {
        try {
            return directory.resolve(file);
        } catch (InvalidPathException bad) {
            throw Checks.invalid("secret_file is not a usable path: " + bad.getReason());
        }
    }

    private static void deliveries(Exchange call) throws IOException {
        long before = call.query().count("start_after").orElse(0);
        call.replyPage(
                hooks(call).deliveries(name(call), before == 0 ? Long.MAX_VALUE : before),
                call.query().limit(),
                "start_after",
                Task::id,
                TaskJson::task);
    }

    private static Route change(String verb, BiFunction<Hooks, String, Hook> change) {
        return Route.post(HOOK + "/" + verb, call -> {
            call.body();
            call.reply(change.apply(hooks(call), name(call)), HookJson::hook);
        });
    }

    private static Hooks hooks(Exchange call) {
        return call.board().hooks();
    }

    private static String name(Exchange call) {
        return call.http().pathParam("name");
    }
}
