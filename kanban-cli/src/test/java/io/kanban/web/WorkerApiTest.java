package io.kanban.web;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkerApiTest extends ServedTest {
    private String claim() {
        return "'token': '" + post("claims", "").ok().text("token") + "'";
    }

    @Test
    void worksATaskFromClaimToResult() {
        create(NewTask.titled("other").lane("mail"));
        create(NewTask.titled("t").lane("images").payload("cat.png"));

        Tree claim = post("claims", "{'lanes': ['images'], 'lease': 30, 'worker': 'w1'}")
                .ok();
        String token = "'token': '" + claim.text("token") + "'";
        assertEquals("cat.png", claim.get("task.payload"));
        assertEquals("2030-01-01T00:00:30.000Z", claim.get("lease_expires_at"));
        assertEquals(
                "2030-01-01T00:05:00.000Z",
                post("tasks/2/heartbeat", "{" + token + ", 'lease': '5m'}").ok().get("lease_expires_at"));
        post("tasks/2/complete", "").is(409);
        post("tasks/2/complete", "{'token': 'stale'}").refuses(409, "claim_lost");

        String report = "{" + token + ", 'result': {'size': 3}, 'successors': [{'title': 'next', 'lane': 'later'}]}";
        assertEquals("{\"size\":3}", post("tasks/2/complete", report).ok().get("result"));
        post("tasks/2/complete", report).ok();
        assertEquals(List.of(3L), get("tasks?lane=later").ok().each("id"));
        assertEquals("w1", get("tasks/2").ok().get("runs.0.worker"));
        post("claims", "{'lanes': ['images']}").is(204);
    }

    @Test
    void reportsEveryOtherOutcome() {
        create(NewTask.titled("t").backoff(Duration.ZERO));

        assertEquals(
                1L,
                post("tasks/1/fail", "{" + claim() + ", 'error': 'boom'}").ok().get("attempts"));
        assertEquals("ready", post("tasks/1/release", "{" + claim() + "}").ok().get("status"));
        assertEquals(
                "todo",
                post("tasks/1/release", "{" + claim() + ", 'for': '1m'}").ok().get("status"));
        clock.advance(Duration.ofMinutes(1));
        post("tasks/1/claim", "").ok();
        post("tasks/1/claim", "").is(409);
        post("tasks/1/release", "{'force': true, 'token': 'x'}").refuses(400, "not both");
        post("tasks/1/release", "{'force': true}").ok();
        assertEquals(
                "failed",
                post("tasks/1/fail", "{" + claim() + ", 'permanent': true}")
                        .ok()
                        .get("status"));
    }

    @Test
    void aWaitEndsWithATaskOrWithNothing() {
        post("claims", "{'wait': '50ms'}").is(204);
        post("claims", "{'wait': '2h'}").refuses(400, "at most 1h");
        CompletableFuture<Reply> waiting = later("POST", "claims", "{'wait': '5m'}");
        awaitWaiters(1);

        kanban("create", "late").ok();

        assertEquals("late", waiting.join().ok().get("task.title"));
    }

    @Test
    void eachTaskGoesToOneOfManyWaitingWorkers() {
        List<CompletableFuture<Reply>> workers = Stream.generate(() -> later("POST", "claims", "{'wait': '5m'}"))
                .limit(12)
                .toList();
        awaitWaiters(12);

        board.tasks().createAll(Collections.nCopies(12, NewTask.titled("t").build()));

        assertEquals(
                12,
                workers.stream()
                        .map(reply -> reply.join().ok().get("task.id"))
                        .distinct()
                        .count());
    }

    @Test
    void aWorkerThatHungUpWhileWaitingCostsNoAttempt() throws IOException {
        Socket worker = raw("POST /api/v1/claims", "localhost", "Content-Length: 13\r\n\r\n{\"wait\":\"5m\"}");
        awaitWaiters(1);
        worker.close();

        create("t");

        awaitWaiters(0);
        await().until(() -> board.tasks().get(1).status() == TaskStatus.READY);
        assertEquals(0, board.tasks().get(1).attempts());
    }

    @Test
    void stoppingTheServerEndsAWait() {
        CompletableFuture<Reply> waiting = later("POST", "claims", "{'wait': '5m'}");
        awaitWaiters(1);

        server.waiters().close();

        waiting.join().is(204);
        Reply refused = post("claims", "{'wait': 1}");
        refused.refuses(503, "stopping");
        assertEquals("1", refused.header("Retry-After"));
    }

    @Test
    void aPausedLaneGivesNothing() {
        create(NewTask.titled("t").resource("gpu"));

        assertEquals(true, post("lanes/default/pause", "").ok().get("paused"));
        post("claims", "").is(204);
        post("lanes/default/resume", "").ok();
        post("claims", "").ok();
        assertEquals(List.of(1L), get("lanes").ok().each("counts.running"));
        assertEquals(List.of(1L), get("resources").ok().each("in_use"));
    }

    @Test
    void aWaitingClaimIsAnsweredBeforeTheServerEnds() {
        CompletableFuture<Reply> waiting = later("POST", "claims", "{'wait': '5m'}");
        awaitWaiters(1);
        server.close();
        waiting.join().is(204);
    }
}
