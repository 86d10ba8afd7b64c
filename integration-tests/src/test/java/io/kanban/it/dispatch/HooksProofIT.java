package io.kanban.it.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Json;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.it.storage.Proof;
import io.kanban.testing.PostgresCluster;
import io.kanban.testing.Receiver;
import java.net.http.HttpHeaders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Bursts of matches, while dispatchers are killed, clean-ups run and the receiver comes and goes. Every match must
 * arrive, signed, under one id.
 */
@Tag("extended")
class HooksProofIT {
    private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    private static final int KILLS = Proof.times(2, 40);
    private static final int BURST = Proof.times(60, 500);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Random random = new Random(Long.getLong("proof.seed", 1));

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void everyMatchArrivesUnderOneId(String database) throws Exception {
        String location = database.equals("file")
                ? sandbox.board().toString()
                : PostgresCluster.shared().newBoardUrl();
        String state = sandbox.home().resolve("state").toString();
        Command dispatch =
                sandbox.kanban("dispatch", "--board", location, "--verbose").env("KANBAN_STATE_DIR", state);
        try (Receiver receiver = new Receiver();
                Board board = Kanban.at(location)
                        .environment(Map.of("KANBAN_STATE_DIR", state))
                        .openOrCreate()) {
            Path secret = sandbox.write("secret", SECRET + "\n");
            board.hooks()
                    .set(
                            "team",
                            hook -> hook.on("failed")
                                    .on("batch-failed")
                                    .url(receiver.url())
                                    .secretFile(secret));
            board.lanes()
                    .set(
                            "kanban.hook.team",
                            lane -> lane.backoff(Duration.ofMillis(100)).maxAttempts(1_000));
            List<String> expected = new ArrayList<>();
            for (int round = 0; round < KILLS; round++) {
                switch (round % 4) {
                    case 1 -> receiver.hang();
                    case 2 -> receiver.hangUp();
                    default -> receiver.answer(200);
                }
                Background dispatcher = dispatch.start();
                if (round % 2 == 0) {
                    dispatcher.awaitOutput("dispatching");
                }
                int posts = receiver.posts().size() + 1 + random.nextInt(round % 4 == 1 ? 8 : BURST);
                expected.addAll(failBatch(board, "batch-" + round));
                board.maintenance().gc(Duration.ZERO);
                until(() -> receiver.posts().size() >= posts);
                requireQuiet(dispatcher.kill());
            }
            receiver.answer(200);
            Background last = dispatch.start();
            until(() -> {
                board.hooks().retry("team");
                return board.hooks().get("team").pending() == 0
                        && receiver.posts().stream()
                                        .map(Receiver.Post::id)
                                        .distinct()
                                        .count()
                                >= expected.size();
            });
            requireQuiet(last.signal("TERM").finish());

            assertEquals(expected.stream().sorted().toList(), verifiedSubjects(receiver.posts()));
            assertEquals(0, board.hooks().get("team").failed());
            assertEquals(
                    List.of(),
                    board.maintenance().doctor().problems().stream()
                            .filter(found -> !found.level().equals("warning")
                                    || found.check().equals("hooks"))
                            .toList());
            Proof.report(database + ": " + expected.size() + " matches arrived in "
                    + receiver.posts().size() + " posts, through " + KILLS + " kills");
        }
    }

    /** Returns what the hook must hear of. */
    private static List<String> failBatch(Board board, String batch) {
        List<NewTask> tasks = IntStream.range(0, BURST)
                .mapToObj(i -> NewTask.titled("naïve 🚀 " + i).batch(batch).build())
                .toList();
        board.tasks().createAll(tasks);
        List<String> subjects = new ArrayList<>(List.of(batch));
        board.claims().claimMany(ClaimRequest.any(), BURST).forEach(claim -> {
            board.claims().failPermanently(claim.ref(), "no");
            subjects.add("task " + claim.task().id());
        });
        return subjects;
    }

    /** The task or the batch of each id, sorted. A match that became two deliveries would be here twice. */
    private static List<String> verifiedSubjects(List<Receiver.Post> posts) throws Exception {
        Webhook verifier = new Webhook(SECRET);
        Map<String, String> subjects = new HashMap<>();
        for (Receiver.Post post : posts) {
            // The library refuses a post that is older than five minutes, as the long proof's first ones are by now.
            long sentAt = Long.parseLong(post.headers().get("webhook-timestamp").get(0));
            assertEquals(
                    List.of(verifier.sign(post.id(), sentAt, post.body())),
                    post.headers().get("webhook-signature"));
            Json payload = Json.parse(post.body());
            assertEquals(post.id(), payload.get("id").text());
            subjects.put(
                    post.id(),
                    payload.get("type").text().equals("failed")
                            ? "task "
                                    + payload.get("data").get("task").get("id").number()
                            : payload.get("data").get("batch").get("name").text());
        }
        Receiver.Post last = posts.get(posts.size() - 1);
        HttpHeaders headers = HttpHeaders.of(last.headers(), (name, value) -> true);
        verifier.verify(last.body(), headers);
        assertThrows(WebhookVerificationException.class, () -> verifier.verify(last.body() + " ", headers));
        return subjects.values().stream().sorted().toList();
    }

    private static void requireQuiet(Result dispatcher) {
        String printed = dispatcher.out() + dispatcher.err();
        assertFalse(printed.contains(Receiver.PRIVATE) || printed.contains(SECRET), printed);
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(Proof.times(2, 20)))
                .until(condition);
    }
}
