package io.kanban.web;

import static io.kanban.web.Route.API;

import io.kanban.Event;
import io.kanban.Events;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** The routes that serve the board's events, a page at a time or as a stream of server-sent events. */
final class EventRoutes {
    static final String STREAM = API + "/events/stream";
    /** The page treats a much longer silence as a dead connection, and only a write shows that a client has left. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

    private final WaitingRequests waiters;

    EventRoutes(WaitingRequests waiters) {
        this.waiters = waiters;
    }

    List<Route> all() {
        return List.of(
                Route.get(API + "/events", call -> page(call, call.board().events()::since), "since", "limit"),
                Route.get(Route.TASK + "/events", EventRoutes::ofTask, "since", "limit"),
                Route.get(STREAM, this::stream, "since"));
    }

    private static void ofTask(Exchange call) throws IOException {
        long task = call.task().id();
        page(call, since -> call.board().events().ofTask(task, since));
    }

    private static void page(Exchange call, Function<Long, Stream<Event>> after) throws IOException {
        QueryParameters query = call.query();
        call.replyPage(
                after.apply(query.count("since").orElse(0)), query.limit(), "since", Event::id, BoardJson::event);
    }

    private void stream(Exchange call) throws IOException {
        Events events = call.board().events();
        String resumed = call.http().header("Last-Event-ID");
        long latest = events.latestId();
        long asked = resumed != null
                ? RequestArguments.whole("Last-Event-ID", resumed, 0, Long.MAX_VALUE)
                : call.query().count("since").orElse(latest);
        // An id above the newest was issued before a restore. Waiting to reach it would hide the events until then.
        long start = Math.min(asked, latest);
        waiters.during(() -> {
            // Asks nginx not to hold the stream back.
            call.http().header("X-Accel-Buffering", "no");
            return follow(events, start, call.open("text/event-stream"));
        });
    }

    private static long follow(Events events, long start, OutputStream client) throws IOException {
        long last = start;
        try (JsonGenerator out = Json.generator(client)) {
            // An id with no data fires nothing, and lets a client that has seen no event yet resume without a gap.
            out.writeRaw("retry: 1000\nid: " + start + "\n\n");
            while (!Thread.currentThread().isInterrupted()) {
                out.flush();
                client.flush();
                if (!events.awaitAfter(last, KEEP_ALIVE)) {
                    out.writeRaw(":\n\n");
                    continue;
                }
                for (Iterator<Event> fresh = events.since(last).iterator(); fresh.hasNext(); ) {
                    Event event = fresh.next();
                    BoardJson.event(out.writeRaw("id: " + event.id() + "\ndata: "), event);
                    out.writeRaw("\n\n");
                    last = event.id();
                }
            }
        }
        return last;
    }
}
