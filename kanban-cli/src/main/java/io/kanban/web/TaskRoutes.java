package io.kanban.web;

import static io.kanban.web.Route.API;
import static io.kanban.web.Route.TASK;

import io.kanban.Comment;
import io.kanban.CreatedTask;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.format.ParentReference;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.TaskFields;
import io.kanban.format.field.Values;
import io.kanban.format.file.ImportJson;
import io.kanban.format.file.ImportOptions;
import io.kanban.format.file.TaskSource;
import io.kanban.format.file.TextSource;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import io.kanban.internal.text.Checks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The routes that create, read and edit tasks. */
final class TaskRoutes {
    private static final int IMPORT_LIMIT_MIB = 25;

    private TaskRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.get(
                        API + "/tasks",
                        TaskRoutes::list,
                        "status",
                        "lane",
                        "type",
                        "batch",
                        "label",
                        "archived",
                        "newest_first",
                        "start_after",
                        "limit"),
                Route.of("POST", API + "/tasks", TaskRoutes::create),
                new Route(
                        "POST",
                        API + "/import",
                        List.of("name", "format", "encoding", "batch", "env", "map", "dry_run", "limit"),
                        List.of(),
                        TaskRoutes::importFile),
                Route.get(TASK, TaskRoutes::show),
                Route.of("PATCH", TASK, TaskRoutes::edit),
                Route.get(TASK + "/why", call -> call.reply(call.tasks().why(call.id()), TaskJson::explanation)),
                Route.post(TASK + "/comments", TaskRoutes::comment, "text"),
                new Route("PUT", TASK + "/parents/{parent}", List.of(), List.of("any"), TaskRoutes::link),
                new Route("DELETE", TASK + "/parents/{parent}", List.of(), List.of("if_version"), TaskRoutes::unlink),
                Route.get(
                        API + "/search",
                        TaskRoutes::search,
                        "q",
                        "status",
                        "lane",
                        "type",
                        "batch",
                        "label",
                        "archived",
                        "limit"));
    }

    private static TaskQuery.Builder filter(QueryParameters query) {
        TaskQuery.Builder filter = query.scope().includeArchived(query.flag("archived"));
        query.statuses().forEach(filter::status);
        query.all("type").forEach(filter::type);
        return filter;
    }

    private static void list(Exchange call) throws IOException {
        QueryParameters query = call.query();
        TaskQuery page = filter(query)
                .newestFirst(query.flag("newest_first"))
                .startAfter(query.count("start_after").orElse(0))
                .limit(query.limit() + 1)
                .build();
        call.replyPage(call.tasks().list(page), query.limit(), "start_after", Task::id, TaskJson::task);
    }

    /** The body is the file. It is checked in full before the board is locked. */
    private static void importFile(Exchange call) throws IOException {
        ImportOptions options = call.importOptions();
        boolean dryRun = call.query().flag("dry_run");
        long previewed = call.query().limit();
        String name =
                Checks.name("name", Objects.requireNonNullElse(call.query().text("name"), "body"));
        byte[] file = call.bytes("a file to import", IMPORT_LIMIT_MIB);
        try (TaskSource source = new TextSource(new ByteArrayInputStream(file), name, options)) {
            List<String> notices = source.check(() -> {}).notices();
            BoardInternals board = BoardInternals.of(call.board());
            Iterable<ImportRow> rows = source.rows(board.now(), () -> {});
            TaskImporter.Summary summary = board.importing().importRows(rows, dryRun);
            call.http().status(!dryRun && summary.created() > 0 ? 201 : 200);
            call.reply(out -> {
                ImportJson.summary(out.writeStartObject(), summary, options.batch(), dryRun);
                Json.strings(out, "notices", notices);
                ImportJson.preview(out, rows, dryRun ? previewed : 0);
                out.writeEndObject();
            });
        }
    }

    private static void create(Exchange call) throws IOException {
        Object json = call.json();
        if (json instanceof List<?> many) {
            List<CreatedTask> tasks = call.tasks().createAll(definitions(call.taskFields(), many));
            call.http().status(tasks.stream().anyMatch(CreatedTask::created) ? 201 : 200);
            call.replyAll(tasks, TaskJson::created);
        } else {
            CreatedTask task = call.tasks()
                    .create(call.taskFields()
                            .create(RequestArguments.strict("the body", json).all()));
            call.http().status(task.created() ? 201 : 200).header("Location", API + "/tasks/" + task.id());
            call.reply(task, TaskJson::created);
        }
    }

    /** An error says which of the tasks is at fault. */
    static List<NewTask> definitions(TaskFields reader, List<?> objects) {
        List<NewTask> tasks = new ArrayList<>();
        for (Object object : objects) {
            try {
                tasks.add(
                        reader.create(RequestArguments.strict("a task", object).all()));
            } catch (InvalidInputException bad) {
                throw InputErrors.at("task " + (tasks.size() + 1) + " of " + objects.size(), bad);
            }
        }
        return tasks;
    }

    private static void show(Exchange call) throws IOException {
        Task task = call.task();
        call.reply(out -> TaskJson.detail(out, call.board(), task));
    }

    private static void edit(Exchange call) throws IOException {
        RequestArguments body = RequestArguments.strict("the body", call.json());
        Long version = body.whole("if_version", 0, Long.MAX_VALUE).orElse(null);
        Map<String, @Nullable Object> fields = body.except("if_version");
        Task task = call.task();
        boolean replacesParents = fields.containsKey("after") || fields.containsKey("after_any");
        if (fields.containsKey("after") != fields.containsKey("after_any")) {
            // The other list is written back as it was read, which is safe only if the task has not changed since.
            boolean needed = fields.containsKey("after");
            String name = needed ? "after" : "after_any";
            Object named = fields.get(name);
            List<Long> others = new ArrayList<>(needed ? task.afterAny() : task.after());
            for (String parent : named == null ? List.<String>of() : Values.references(name, named)) {
                ParentReference.find(call.tasks(), task, parent).ifPresent(others::remove);
            }
            fields.put(needed ? "after_any" : "after", others);
            version = version != null ? version : task.version();
        }
        TaskFields reader = call.taskFields();
        Consumer<NewTask.Builder> change = draft -> reader.change(replacesParents ? draft.noParents() : draft, fields);
        call.reply(
                version == null
                        ? call.tasks().edit(task.id(), change)
                        : call.tasks().editIfVersion(task.id(), version, change),
                TaskJson::task);
    }

    private static void comment(Exchange call) throws IOException {
        Comment comment = call.tasks().comment(call.id(), call.body().requiredText("text"));
        call.http().status(201);
        call.reply(comment, TaskJson::comment);
    }

    private static void link(Exchange call) throws IOException {
        long parent = call.id("parent");
        call.reply(
                call.body().flag("any")
                        ? call.tasks().linkAny(parent, call.id())
                        : call.tasks().link(parent, call.id()),
                TaskJson::task);
    }

    private static void unlink(Exchange call) throws IOException {
        call.reply(call.boardAsSeen(call.body()).tasks().unlink(call.id("parent"), call.id()), TaskJson::task);
    }

    private static void search(Exchange call) throws IOException {
        String words = call.query().text("q");
        if (words == null || words.isBlank()) {
            throw Checks.invalid("q is missing: give the words to search for");
        }
        TaskQuery filter = filter(call.query()).limit(call.query().limit()).build();
        call.replyAll(call.board().maintenance().search(words, filter), TaskJson::hit);
    }
}
