package io.kanban.web;

import io.kanban.Board;
import io.kanban.Event;
import io.kanban.Explanation;
import io.kanban.Lane;
import io.kanban.Stats;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** The routes from which the web board loads its views. They are not part of the API, and may change with the page. */
final class PageRoutes {
    private static final int NAMES_SUGGESTED = 200;
    private static final int BATCHES_SEARCHED = 2_000;
    private static final int EVENTS_SHOWN = 30;
    private static final Map<Long, Integer> STEP_MINUTES_BY_HOURS = Map.of(1L, 1, 6L, 5, 24L, 15);

    private final Board board;
    private final Activity activity;
    private final ColumnPages columns;

    PageRoutes(Board board, Activity activity) {
        this.board = board;
        this.activity = activity;
        this.columns = new ColumnPages(board);
    }

    List<Route> all() {
        return List.of(
                Route.get("/page/overview", this::overview),
                Route.get("/page/columns", columns::answer, "lane", "batch", "label", "q", "status", "page"),
                Route.get("/page/tasks/{id}", this::task),
                Route.get("/page/tasks/{id}/waiting", this::waiting),
                Route.get("/page/names", this::names, "of", "part"),
                Route.get("/page/history", this::history, "hours"));
    }

    private void overview(Exchange call) throws IOException {
        long event = board.events().latestId();
        Stats stats = board.stats();
        call.reply(out -> {
            out.writeStartObject().writeStringProperty("name", name(board.location()));
            Json.time(out, "now", BoardInternals.of(board).now());
            out.writeStringProperty("home", System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
            out.writeNumberProperty("event_id", event);
            BoardJson.counts(out.writeObjectPropertyStart("stats"), stats.counts());
            Json.seconds(out, "oldest_ready_age_seconds", stats.oldestReadyAge().orElse(null));
            Json.array(out, "dispatchers", stats.dispatchers(), BoardJson::dispatcher);
            Json.array(out, "workers", stats.workers(), BoardJson::worker);
            out.writeEndObject();
            Json.strings(
                    out,
                    "lane_names",
                    stats.lanes().stream()
                            .limit(NAMES_SUGGESTED)
                            .map(Lane::name)
                            .toList());
            out.writeNumberProperty("lane_count", stats.lanes().size()).writeObjectPropertyStart("lane_commands");
            stats.lanes().stream()
                    .filter(lane -> !lane.command().isEmpty())
                    .forEach(lane -> Json.strings(out, lane.name(), lane.command()));
            out.writeEndObject();
            out.writeEndObject();
        });
    }

    /** The last part of the location that says something: a project's folder, or a database. */
    static String name(String location) {
        String path = location.startsWith("/") ? location : location.replaceFirst("\\?.*", "");
        String last = path.replaceFirst("/\\.kanban$", "").replaceFirst("(?s).*/", "");
        return last.isEmpty() ? "kanban" : last;
    }

    private void task(Exchange call) throws IOException {
        Explanation why = board.tasks().why(call.id());
        Task task = why.task();
        List<Task> parents = Cards.load(board.tasks(), Cards.parentsOf(task));
        List<Task> children = Cards.load(board.tasks(), board.tasks().children(task.id()));
        Deque<Event> latest = new ArrayDeque<>();
        AtomicLong earlier = new AtomicLong();
        board.events().ofTask(task.id(), 0).forEachOrdered(event -> {
            latest.addLast(event);
            if (latest.size() > EVENTS_SHOWN) {
                latest.removeFirst();
                earlier.incrementAndGet();
            }
        });
        call.reply(out -> {
            TaskJson.detail(out.writeStartObject().writeName("task"), board, task);
            TaskJson.explanation(out.writeName("why"), why);
            Json.array(out, "parents", parents, Cards::brief);
            Json.array(out, "children", children, Cards::brief);
            out.writeNumberProperty("parent_count", Cards.countParents(board, task));
            out.writeNumberProperty("child_count", countChildren(task.id()));
            Json.array(out, "events", latest, BoardJson::event);
            out.writeNumberProperty("earlier_events", earlier.get()).writeEndObject();
        });
    }

    /** The children that wait for this task and no other, so that the page can say what its ending will start. */
    private void waiting(Exchange call) throws IOException {
        long id = call.id();
        List<Long> children = board.tasks().children(id);
        List<Task> next = Cards.load(board.tasks(), children).stream()
                .filter(child -> child.status() == TaskStatus.TODO
                        && board.tasks().why(child.id()).waitingFor().equals(List.of(id)))
                .toList();
        call.reply(out -> {
            Json.array(out.writeStartObject(), "after_success", next, Cards::brief);
            Json.array(
                    out,
                    "after_failure",
                    next.stream().filter(child -> child.afterAny().contains(id)).toList(),
                    Cards::brief);
            out.writeNumberProperty("unchecked", Math.max(0, countChildren(id) - children.size()));
            out.writeEndObject();
        });
    }

    /** Suggestions for the filters. */
    private void names(Exchange call) throws IOException {
        String part =
                Checks.text("part", Objects.requireNonNullElse(call.query().text("part"), ""));
        BoardInternals internals = BoardInternals.of(board);
        List<String> names = switch (Objects.requireNonNullElse(call.query().text("of"), "")) {
            case "batch" -> containing(part, internals.batchNames().limit(BATCHES_SEARCHED));
            case "lane" -> containing(part, board.lanes().list().stream().map(Lane::name));
            case "label" -> internals.labelsContaining(part, NAMES_SUGGESTED);
            default -> throw Checks.invalid("of must be batch, lane or label");
        };
        call.replyAll(names, JsonGenerator::writeString);
    }

    private static List<String> containing(String part, Stream<String> names) {
        return names.filter(name -> name.contains(part)).limit(NAMES_SUGGESTED).toList();
    }

    private long countChildren(long id) {
        return BoardInternals.of(board).overviews().countChildren(id);
    }

    private void history(Exchange call) throws IOException {
        long hours = call.query().count("hours").orElse(1);
        Integer step = STEP_MINUTES_BY_HOURS.get(hours);
        if (step == null) {
            throw Checks.invalid("hours must be 1, 6 or 24");
        }
        List<Activity.Point> points = activity.points((int) (hours * 60 / step), step);
        call.reply(out -> {
            out.writeStartObject().writeNumberProperty("step_seconds", step * 60);
            Json.array(out, "points", points, PageRoutes::point);
            out.writeEndObject();
        });
    }

    private static void point(JsonGenerator out, Activity.Point point) {
        Json.time(out.writeStartObject(), "at", point.at());
        Json.number(out, "completed", point.completed());
        Json.number(out, "failed", point.failed());
        Json.seconds(out, "queue_age_seconds", point.queueAge());
        out.writeEndObject();
    }
}
