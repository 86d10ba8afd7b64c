package io.kanban.web;

import static io.kanban.web.Route.API;

import io.kanban.Lane;
import io.kanban.Lanes;
import io.kanban.Merge;
import io.kanban.Rate;
import io.kanban.Resource;
import io.kanban.Stats;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.ReviewJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ReviewBackend;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The routes for the board as a whole: counts, lanes, resources and monitoring. */
final class BoardRoutes {

    private static final List<String> LANE_FIELDS =
            List.of("limit", "rate", "max_attempts", "backoff", "max_backoff", "backoff_policy", "timeout", "lease");

    /** For the lists under {@code /page/}, which are the web board's own and not part of the API. */
    private static final int PAGE_SIZE = 20;

    private BoardRoutes() {}

    static List<Route> all(Activity activity) {
        return List.of(
                Route.get(API + "/stats", BoardRoutes::stats, "batch", "lane", "label"),
                Route.get(
                        API + "/lanes",
                        call -> call.replyAll(call.board().lanes().list(), BoardJson::lane)),
                Route.get(
                        API + "/merges",
                        call -> call.replyAll(call.board().reviews().queue(), ReviewJson::merge)),
                new Route("PATCH", API + "/lanes/{name}", List.of(), LANE_FIELDS, BoardRoutes::setLane),
                Route.post(API + "/lanes/{name}/pause", BoardRoutes::pause, "for"),
                Route.post(API + "/lanes/{name}/resume", BoardRoutes::resume),
                new Route(
                        "PATCH",
                        API + "/resources/{name}",
                        List.of(),
                        List.of("limit", "rate", "prefix", "ordered"),
                        BoardRoutes::setResource),
                Route.of(
                        "DELETE",
                        API + "/resources/{name}",
                        call -> call.reply(call.board().lanes().removeResource(name(call)), BoardJson::resource)),
                Route.get(
                        API + "/resources",
                        call -> call.replyAll(call.board().lanes().resources(), BoardJson::resource)),
                Route.get(
                        "/metrics",
                        call -> call.open(Metrics.CONTENT_TYPE)
                                .write(Metrics.of(call.board(), activity).getBytes(StandardCharsets.UTF_8))),
                Route.get("/page/lanes", BoardRoutes::pageOfLanes, "find", "page"),
                Route.get("/page/resources", BoardRoutes::pageOfResources, "find", "page"),
                Route.get("/page/merges", BoardRoutes::pageOfMerges, "page"),
                Route.get("/healthz", new HealthCheck()::answer));
    }

    private static void stats(Exchange call) throws IOException {
        Optional<TaskQuery.Builder> scope = BatchRoutes.scope(call);
        Stats stats = scope.map(tasks -> call.tasks().stats(tasks.build())).orElseGet(call.board()::stats);
        List<Resource> queues =
                scope.isPresent() ? List.of() : call.board().lanes().longestQueues();
        call.reply(stats, (out, all) -> BoardJson.stats(out, all, queues));
    }

    private static void pause(Exchange call) throws IOException {
        Lanes lanes = call.board().lanes();
        Optional<Duration> length = call.body().duration("for");
        call.reply(
                length.isPresent() ? lanes.pause(name(call), length.get()) : lanes.pause(name(call)), BoardJson::lane);
    }

    private static void resume(Exchange call) throws IOException {
        call.body();
        call.reply(call.board().lanes().resume(name(call)), BoardJson::lane);
    }

    private static void setLane(Exchange call) throws IOException {
        RequestArguments body = call.body();
        Lane changed = call.board().lanes().set(name(call), lane -> {
            for (String field : body.all().keySet()) {
                switch (field) {
                    case "limit" -> lane.limit(count(body, field));
                    case "rate" -> lane.rate(rate(body));
                    case "max_attempts" -> lane.maxAttempts(count(body, field));
                    case "backoff" -> lane.backoff(body.duration(field).orElse(null));
                    case "max_backoff" -> lane.maxBackoff(body.duration(field).orElse(null));
                    case "backoff_policy" -> lane.backoffPolicy(body.text(field).orElse(null));
                    case "timeout" -> lane.timeout(body.duration(field).orElse(null));
                    case "lease" -> lane.lease(body.duration(field).orElse(null));
                    default ->
                        throw new IllegalStateException("the route lists a field that it does not set: " + field);
                }
            }
        });
        call.reply(changed, BoardJson::lane);
    }

    private static void setResource(Exchange call) throws IOException {
        RequestArguments body = call.body();
        Resource changed = call.board().lanes().setResource(name(call), resource -> {
            for (String field : body.all().keySet()) {
                switch (field) {
                    case "limit" -> resource.limit(Objects.requireNonNullElse(count(body, field), 1));
                    case "rate" -> resource.rate(rate(body));
                    case "prefix" -> resource.prefix(body.flag(field));
                    case "ordered" -> resource.ordered(body.flag(field));
                    default ->
                        throw new IllegalStateException("the route lists a field that it does not set: " + field);
                }
            }
        });
        call.reply(changed, BoardJson::resource);
    }

    private static @Nullable Integer count(RequestArguments body, String field) {
        return body.whole(field, 0, Integer.MAX_VALUE).map(Long::intValue).orElse(null);
    }

    private static @Nullable Rate rate(RequestArguments body) {
        return body.text("rate").map(Rate::parse).orElse(null);
    }

    private static String name(Exchange call) {
        return call.http().pathParam("name");
    }

    private static void pageOfLanes(Exchange call) throws IOException {
        replyWithMatches(call, call.board().lanes().list().stream(), Lane::name, BoardJson::lane);
    }

    private static void pageOfResources(Exchange call) throws IOException {
        Stream<Resource> longestFirst = call.board().lanes().resources().stream()
                .sorted(Comparator.comparingLong(Resource::queued).reversed());
        replyWithMatches(call, longestFirst, Resource::name, BoardJson::resource);
    }

    private static <T> void replyWithMatches(
            Exchange call, Stream<T> all, Function<T, String> name, BiConsumer<JsonGenerator, T> shape)
            throws IOException {
        String part = Checks.text(
                        "find", Objects.requireNonNullElse(call.query().text("find"), ""))
                .toLowerCase(Locale.ROOT);
        List<T> found = all.filter(
                        each -> name.apply(each).toLowerCase(Locale.ROOT).contains(part))
                .toList();
        int page = page(call, found.size());
        call.reply(out -> {
            beginPage(out, found.size(), page);
            Json.array(
                    out,
                    "rows",
                    found.subList(page * PAGE_SIZE, Math.min(found.size(), (page + 1) * PAGE_SIZE)),
                    shape);
            out.writeEndObject();
        });
    }

    private static void pageOfMerges(Exchange call) throws IOException {
        ReviewBackend reviews = BoardInternals.of(call.board()).reviewBackend();
        int count = reviews.queueLength();
        int page = page(call, count);
        List<Merge> merges = reviews.queue(page * PAGE_SIZE, PAGE_SIZE);
        List<Task> tasks =
                Cards.load(call.tasks(), merges.stream().map(Merge::taskId).toList());
        call.reply(out -> {
            beginPage(out, count, page);
            Json.array(out, "rows", merges, ReviewJson::merge);
            Json.array(out, "tasks", tasks, Cards::brief);
            out.writeEndObject();
        });
    }

    /** A list may have shrunk since its page was turned. */
    private static int page(Exchange call, int count) {
        return (int) Math.min(call.query().count("page").orElse(0), Math.max(0, count - 1) / PAGE_SIZE);
    }

    private static void beginPage(JsonGenerator out, int count, int page) {
        out.writeStartObject().writeNumberProperty("count", count);
        out.writeNumberProperty("page", page).writeNumberProperty("page_size", PAGE_SIZE);
    }
}
