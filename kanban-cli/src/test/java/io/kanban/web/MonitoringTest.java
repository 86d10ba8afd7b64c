package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MonitoringTest extends ServedTest {
    @Test
    void theStreamResumesWithoutAGapOrARepeat() throws Exception {
        create("before");
        try (Stream<String> lines = follow(request("events/stream"))) {
            create("now");
            assertEquals(List.of(2L), taskIds(lines, 1));
        }
        create("while away");
        create("also while away");
        try (Stream<String> lines = follow(request("events/stream?since=0").header("Last-Event-ID", "2"))) {
            kanban("create", "after").ok();
            assertEquals(List.of(3L, 4L, 5L), taskIds(lines, 3));
        }
    }

    @Test
    void anIdFromBeforeARestoreStillShowsWhatHappensNext() throws Exception {
        try (Stream<String> lines = follow(request("events/stream?since=900"))) {
            create("t");
            assertEquals(List.of(1L), taskIds(lines, 1));
        }
    }

    private static Stream<String> follow(HttpRequest.Builder request) throws Exception {
        return CLIENT.send(request.build(), BodyHandlers.ofLines()).body();
    }

    private static List<Object> taskIds(Stream<String> lines, int count) {
        return lines.filter(line -> line.startsWith("data: "))
                .limit(count)
                .map(line -> Tree.parse(line.substring(6)).get("task_id"))
                .toList();
    }

    @Test
    void metricsFollowTheBoard() {
        create(NewTask.titled("a").lane("say \"hi\"\\"));
        create("b");
        board.lanes().set("default", lane -> lane.limit(2));
        board.claims().complete(board.claims().claimTask(2, ClaimRequest.any()).ref(), null);
        BoardInternals.of(board)
                .supervision()
                .announce(new DispatchRequest(List.of(), null, 4, Set.of()), clock.instant(), null);
        clock.advance(Duration.ofMillis(1500));

        List<String> lines = get("/metrics").is(200).raw().body().lines().toList();

        Stream.of(
                        "kanban_tasks{lane=\"say \\\"hi\\\"\\\\\",status=\"ready\"} 1",
                        "kanban_tasks{lane=\"default\",status=\"done\"} 1",
                        "kanban_oldest_ready_age_seconds 1.5",
                        "kanban_lane_limit{lane=\"default\"} 2",
                        "kanban_dispatchers{state=\"healthy\"} 1",
                        "# TYPE kanban_runs_total counter",
                        "kanban_runs_total{outcome=\"completed\"} 1")
                .forEach(line -> assertTrue(lines.contains(line), () -> line + " is not in " + lines));
        assertEquals(4L, get("stats").ok().get("dispatchers.0.workers"));
    }

    @Test
    void healthFailsWithoutDetailsOnceTheBoardCannotBeRead() {
        assertEquals("ok", send(anonymous("/healthz")).ok().get("status"));
        board.close();

        Reply reply = send(anonymous("/healthz")).is(503);

        assertFalse(reply.raw().body().contains(folder.toString()));
    }

    @Test
    void historyCountsRunsByTheMinuteAndLeavesUnsampledAgesUnknown() {
        clock.advance(Duration.ofMinutes(5));
        List.of("a", "b", "c").forEach(this::create);
        board.claims().complete(board.claims().claimTask(1, ClaimRequest.any()).ref(), null);
        clock.advance(Duration.ofMinutes(1));
        board.claims()
                .failPermanently(board.claims().claimTask(2, ClaimRequest.any()).ref(), "no");
        server.activity().sample();

        Tree points = get("/page/history").ok().at("points");

        assertEquals(List.of(0L, 1L, 0L), points.each("completed").subList(57, 60));
        assertEquals(List.of(0L, 0L, 1L), points.each("failed").subList(57, 60));
        assertEquals(60L, points.get("59.queue_age_seconds"));
        assertNull(points.get("57.queue_age_seconds"));
        assertEquals(1L, get("/page/history?hours=24").ok().get("points.95.completed"));
    }
}
