package io.kanban.contract;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Diagnosis;
import io.kanban.InvalidInputException;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.testing.Receiver;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deliveries to a URL, with a library worker as the only program that runs. */
abstract class WebhookContract extends BoardContract {
    private static final String LANE = "kanban.hook.team";

    private final Receiver receiver = new Receiver();

    @BeforeEach
    void setHook() {
        board.hooks().set("team", hook -> hook.on("failed").url(receiver.url()));
    }

    /** Whatever a test has provoked, the URL's path has not got out. */
    @AfterEach
    void nothingShowsThePath() {
        receiver.close();
        StringBuilder shown = new StringBuilder(
                board.hooks().list() + " " + board.maintenance().doctor());
        board.events().since(0).forEach(event -> shown.append(event.data()));
        tasks.list(TaskQuery.builder().includeArchived(true).build()).forEach(task -> {
            shown.append(List.of(task.title(), task.payload(), task.lastError(), task.command(), task.env()));
            tasks.runs(task.id()).forEach(run -> shown.append(run.error()));
        });
        assertFalse(shown.toString().contains(Receiver.PRIVATE), shown::toString);
    }

    @Test
    void aPostIsRepeatedWithTheSameIdUntilItIsAccepted() {
        ruin(create("doomed"));
        receiver.answer(500);
        work();
        Task delivery = delivery();
        assertEquals(receiver.origin() + " answered 500", delivery.lastError().orElseThrow());
        assertTrue(problem().contains("hook team is failing: " + receiver.origin() + " answered 500"), problem());

        receiver.hangUp();
        clock.advance(HOUR);
        work();
        receiver.answer(204);
        assertEquals(1, board.hooks().retry("team"));
        work();

        assertEquals(List.of("failed", "failed", "completed"), outcomes(delivery.id()));
        assertTrue(delivery().archived());
        assertEquals("", problem());
        for (Receiver.Post post : receiver.posts()) {
            assertEquals(receiver.url(), receiver.origin() + post.target());
            assertEquals(delivery.payload().orElseThrow(), post.body());
            assertTrue(post.body().startsWith("{\"id\":\"" + post.id() + "\""));
            assertFalse(post.headers().containsKey("webhook-signature"));
        }
    }

    @Test
    void aReceiverThatIsDownOrRedirectsFailsTheAttempt() {
        try (Receiver other = new Receiver()) {
            receiver.answer(307, Map.of("Location", other.url()));
            assertEquals(
                    receiver.origin() + " answered 307, and a redirect is not followed",
                    board.hooks().test("team").lastError().orElseThrow());
            assertEquals(List.of(), other.posts());
        }
        receiver.close();

        assertEquals(
                "cannot connect to " + receiver.origin(),
                board.hooks().test("team").lastError().orElseThrow());
    }

    @Test
    void retryAfterHoldsBackEveryDeliveryOfTheHook() {
        receiver.answer(429, Map.of("Retry-After", "600"));
        board.hooks().test("team");
        receiver.answer(200);
        ruin(create("doomed"));
        clock.advance(Duration.ofSeconds(599));
        work();
        assertEquals(1, receiver.posts().size());

        clock.advance(Duration.ofSeconds(1));
        work();
        assertEquals(3, receiver.posts().size());

        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusDays(30));
        receiver.answer(503, Map.of("Retry-After", date));
        long id = board.hooks().test("team").id();
        clock.advance(HOUR);
        assertEquals(
                clock.instant().plus(Duration.ofHours(23)),
                tasks.why(id).until().orElseThrow());
    }

    @Test
    void goneMeansPausedUntilAPersonResumesAndNothingIsLost() {
        receiver.answer(410);
        ruin(create("first"));
        work();
        assertTrue(board.hooks().get("team").paused());
        assertEquals("hook team is paused, because " + receiver.origin() + " answered 410", problem());
        ruin(create("second"));
        clock.advance(HOUR);
        work();
        assertEquals(1, receiver.posts().size());
        assertReason("hook_paused", delivery().id());

        try (Receiver successor = new Receiver()) {
            board.hooks().set("team", hook -> hook.on("failed").url(successor.url()));
            board.hooks().resume("team");
            work();
            assertEquals(2, successor.posts().size());
        }
        assertEquals("", problem());
    }

    @Test
    void aReceiverThatHangsDelaysNeitherAnotherHookNorTheWork() {
        receiver.hang();
        board.lanes().set(LANE, lane -> lane.timeout(HOUR));
        try (Receiver sound = new Receiver();
                Worker worker = Worker.on(board).start(job -> Outcome.failedPermanently("no"))) {
            board.hooks().set("other", hook -> hook.on("failed").url(sound.url()));
            for (int i = 0; i < 20; i++) {
                create("doomed");
            }
            await().atMost(PATIENCE)
                    .until(() -> sound.posts().size() == 20 && receiver.posts().size() == 8);
            assertTrue(worker.isRunning());
        }

        // Closing the worker gave up the posts, and they used no attempt.
        List<Task> waiting = board.hooks().deliveries("team").toList();
        assertEquals(20, waiting.size());
        assertTrue(waiting.stream().allMatch(task -> task.status() == TaskStatus.READY && task.attempts() == 0));
    }

    @Test
    void aPostThatIsNotAnsweredTimesOut() {
        receiver.hang();
        board.lanes().set(LANE, lane -> lane.timeout(Duration.ofMillis(200)));

        Task delivery = board.hooks().test("team");

        assertEquals(
                receiver.origin() + " did not answer within 200ms",
                delivery.lastError().orElseThrow());
        assertEquals(List.of("timed_out"), outcomes(delivery.id()));
    }

    @Test
    void theSecretIsReadAtEachAttempt(@TempDir Path folder) throws IOException {
        Path secret = folder.resolve("secret");
        Runnable set = () -> board.hooks()
                .set("team", hook -> hook.on("failed").url(receiver.url()).secretFile(secret));
        assertRefused("invalid_input", "cannot be read", set);
        Files.writeString(secret, "not base64!");
        assertRefused("invalid_input", "must hold whsec_", set);
        Files.writeString(secret, "whsec_c2VjcmV0\n");
        set.run();

        Files.delete(secret);
        assertTrue(board.hooks().test("team").lastError().orElseThrow().contains("cannot be read"));
        assertTrue(problem().contains("cannot sign"), problem());
        assertEquals(List.of(), receiver.posts());

        Files.writeString(secret, "whsec_b2xk\nwhsec_bmV3\n");
        board.hooks().test("team");
        assertTrue(receiver.posts()
                .get(0)
                .headers()
                .get("webhook-signature")
                .get(0)
                .matches("v1,\\S{44} v1,\\S{44}"));
    }

    @Test
    void aBadUrlIsRefusedWithoutBeingQuoted() {
        String port = receiver.origin().substring("http://".length());
        for (String start : List.of(
                "",
                "ftp://" + port,
                "http://me:" + Receiver.PRIVATE + "@" + port,
                "http://",
                receiver.origin() + "/a b")) {
            InvalidInputException refusal = assertThrows(
                    InvalidInputException.class,
                    () -> board.hooks().set("bad", hook -> hook.on("done").url(start + "/" + Receiver.PRIVATE)));
            assertTrue(refusal.getMessage().startsWith("url "), refusal.getMessage());
            assertFalse((refusal.getMessage() + refusal.getCause()).contains(Receiver.PRIVATE));
        }
    }

    private void work() {
        try (Worker worker =
                Worker.on(board).start(job -> Outcome.failedPermanently("a delivery reached the handler"))) {
            assertTrue(worker.awaitIdle(PATIENCE));
        }
    }

    private Task delivery() {
        return board.hooks().deliveries("team").findFirst().orElseThrow();
    }

    private String problem() {
        Stream<String> messages = board.maintenance().doctor().problems().stream()
                .filter(finding -> finding.check().equals("hooks"))
                .map(Diagnosis.Finding::message);
        return String.join("; ", messages.toList());
    }
}
