package io.kanban.mcp;

import io.kanban.DiffOptions;
import io.kanban.Explanation;
import io.kanban.InvalidInputException;
import io.kanban.Reviews;
import io.kanban.SearchHit;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.ReviewJson;
import io.kanban.format.json.TaskJson;
import io.kanban.format.summary.DiffText;
import io.kanban.internal.text.Checks;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The tools that only read. Each reply has a size limit, and says how to get the rest. */
final class ReadTools {
    static final int PAGE_BYTES = 16_384;

    private static final int PAGE_TASKS = 25;
    private static final int MOST_TASKS = 200;
    private static final int DEEPEST_HIT = 10_000;
    private static final int REASON_CHARS = 200;
    private static final List<String> PARTS = List.of(
            "context",
            "fields",
            "subtasks",
            "body",
            "payload",
            "result",
            "comments",
            "attachment",
            "diff",
            "diff_stat",
            "diff_since_review");

    private final McpSession session;

    ReadTools(McpSession session) {
        this.session = session;
    }

    List<Tool> tools() {
        List<String> statuses =
                Stream.of(TaskStatus.values()).map(TaskStatus::toString).toList();
        return List.of(
                new Tool(
                        "list_tasks",
                        Tool.Effect.READS,
                        "Lists tasks by id, or searches them. The first page of a list also counts the matches by"
                                + " status.",
                        List.of(
                                ToolParameter.text(
                                        "search", "Words that a task must hold. The best match comes first."),
                                ToolParameter.texts("status", "Any of these.")
                                        .with("items", Map.of("type", "string", "enum", statuses)),
                                ToolParameter.text("lane", "Only this lane."),
                                ToolParameter.text("type", "Only this type."),
                                ToolParameter.text("batch", "Only this batch."),
                                ToolParameter.texts("labels", "All of these."),
                                ToolParameter.flag("archived", "Include archived tasks."),
                                ToolParameter.whole(
                                        "limit",
                                        "Tasks a page, up to " + MOST_TASKS + ". Default: " + PAGE_TASKS + "."),
                                ToolParameter.whole("cursor", "The last reply's next_cursor, with the same filters.")),
                        this::list),
                new Tool(
                        "get_task",
                        Tool.Effect.READS,
                        "Reads a task: why it is where it is, and its context (the brief, its parents' results, earlier"
                                + " attempts, comments). Where the context is cut, read that part whole, page by page.",
                        List.of(
                                McpSession.ID,
                                ToolParameter.text(
                                                "part",
                                                "Default: context. fields is every setting, and the runs, as JSON.")
                                        .with("enum", PARTS),
                                ToolParameter.text("name", "For attachment: its name."),
                                ToolParameter.whole("cursor", "The last reply's next_cursor."),
                                ToolParameter.whole("max_bytes", "The size of a page. Default: " + PAGE_BYTES + ".")),
                        this::get));
    }

    private String list(RequestArguments given) {
        TaskQuery.Builder query =
                TaskQuery.builder().batch(given.text("batch").orElse(null)).includeArchived(given.flag("archived"));
        given.texts("status").forEach(status -> query.status(TaskStatus.parse(status)));
        given.text("lane").ifPresent(query::lane);
        given.text("type").ifPresent(query::type);
        given.texts("labels").forEach(query::label);
        int limit =
                given.whole("limit", 1, MOST_TASKS).orElse((long) PAGE_TASKS).intValue();
        Optional<String> words = given.text("search").filter(text -> !text.isBlank());
        if (words.isPresent()) {
            return search(
                    words.get(), query, given.whole("cursor", 0, DEEPEST_HIT).orElse(0L), limit);
        }
        long cursor = given.whole("cursor", 0, Long.MAX_VALUE).orElse(0L);
        Map<TaskStatus, Long> counts = cursor == 0 ? session.tasks().count(query.build()) : null;
        List<Task> tasks = session.tasks()
                .list(query.startAfter(cursor).limit(limit + 1L).build())
                .toList();
        return ToolReplies.object(out -> {
            if (counts != null) {
                writeCounts(out, counts);
            }
            Json.array(out, "tasks", tasks.stream().limit(limit).toList(), (json, task) -> row(json, task, null));
            nextCursor(out, tasks.size() > limit ? tasks.get(limit - 1).id() : 0);
        });
    }

    private String search(String words, TaskQuery.Builder query, long skip, int limit) {
        List<SearchHit> hits = session.board()
                .maintenance()
                .search(words, query.limit(skip + limit + 1).build());
        return ToolReplies.object(out -> {
            List<SearchHit> page = hits.stream().skip(skip).limit(limit).toList();
            Json.array(out, "tasks", page, (json, hit) -> row(json, hit.task(), hit.snippet()));
            nextCursor(out, hits.size() > skip + limit ? skip + limit : 0);
        });
    }

    private static void writeCounts(JsonGenerator out, Map<TaskStatus, Long> counts) {
        out.writeObjectPropertyStart("counts");
        new TreeMap<>(counts).forEach((status, count) -> {
            if (count > 0) {
                out.writeNumberProperty(status.toString(), count);
            }
        });
        out.writeEndObject();
    }

    private static void row(JsonGenerator out, Task task, @Nullable String snippet) {
        ToolReplies.brief(out.writeStartObject(), task);
        if (task.status() == TaskStatus.BLOCKED || task.status() == TaskStatus.FAILED) {
            task.lastError()
                    .ifPresent(error -> out.writeStringProperty("last_error", Checks.storable(error, REASON_CHARS)));
        }
        if (snippet != null) {
            out.writeStringProperty("snippet", snippet);
        }
        out.writeEndObject();
    }

    /** 0 means that nothing follows. */
    private static void nextCursor(JsonGenerator out, long cursor) {
        Json.number(out, "next_cursor", cursor == 0 ? OptionalLong.empty() : OptionalLong.of(cursor));
    }

    private String get(RequestArguments given) {
        long id = session.id(given);
        String part = given.text("part").orElse(given.value("name").isPresent() ? "attachment" : "context");
        int size = given.whole("max_bytes", 1_024, Checks.MAX_TEXT_BYTES)
                .orElse((long) PAGE_BYTES)
                .intValue();
        if (!part.equals("context")) {
            byte[] text = part(session.tasks().get(id), part, given);
            return page(
                    id, text, given.whole("cursor", 0, text.length).orElse(0L).intValue(), size);
        }
        Explanation why = session.tasks().why(id);
        return ToolReplies.object(out -> {
            ToolReplies.brief(out, why.task());
            out.writeNumberProperty("version", why.task().version());
            out.writeStringProperty("why", why.message());
            out.writeStringProperty("context", session.context(id, size));
        });
    }

    private byte[] part(Task task, String part, RequestArguments given) {
        Tasks tasks = session.tasks();
        String text = switch (part) {
            case "fields" ->
                ToolReplies.object(out -> {
                    TaskJson.fields(out, task);
                    Reviews reviews = session.board().reviews();
                    ReviewJson.fields(out, reviews.workspace(task.id()), reviews.merge(task.id()));
                    Json.ids(out, "children", tasks.children(task.id()));
                    Json.array(out, "runs", tasks.runs(task.id()), TaskJson::run);
                    FlowJson.fields(out, task, tasks.flow(task.id()));
                });
            case "diff", "diff_stat", "diff_since_review" ->
                DiffText.of(
                        session.board().reviews(),
                        task.id(),
                        DiffOptions.defaults()
                                .stat(part.equals("diff_stat"))
                                .sinceReview(part.equals("diff_since_review")));
            case "body" -> task.body().orElse("");
            case "payload" -> task.payload().orElse("");
            case "result" -> task.result().orElse("");
            case "comments" ->
                tasks.comments(task.id()).stream()
                        .map(comment -> Json.text(out -> TaskJson.comment(out, comment)))
                        .collect(Collectors.joining("\n"));
            case "subtasks" ->
                tasks.subtasks(task.id())
                        .map(subtask -> Json.text(out -> row(out, subtask, null)))
                        .collect(Collectors.joining("\n"));
            case "attachment" ->
                attachment(task, given.text("name").orElseThrow(() -> Checks.invalid("the field 'name' is missing")));
            default ->
                throw new InvalidInputException(
                        "invalid_input",
                        "'" + Checks.storable(part, 60) + "' is not a part of a task",
                        "Use one of: " + String.join(", ", PARTS) + ".");
        };
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private String attachment(Task task, String name) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(session.tasks().attachmentContent(task.id(), name)))
                    .toString();
        } catch (CharacterCodingException binary) {
            throw new InvalidInputException(
                    "invalid_input",
                    "the attachment " + name + " is not UTF-8 text",
                    "Open it by the path in the task's context, if one is shown.");
        }
    }

    private static String page(long id, byte[] text, int cursor, int size) {
        int from = startOfCharacter(text, cursor);
        int to = startOfCharacter(text, Math.min(text.length, from + size));
        return ToolReplies.object(out -> {
            out.writeNumberProperty("id", id);
            out.writeNumberProperty("total_bytes", text.length);
            out.writeStringProperty("text", new String(text, from, to - from, StandardCharsets.UTF_8));
            nextCursor(out, to < text.length ? to : 0);
        });
    }

    private static int startOfCharacter(byte[] utf8, int offset) {
        int start = offset;
        while (start < utf8.length && (utf8[start] & 0xC0) == 0x80) {
            start--;
        }
        return start;
    }
}
