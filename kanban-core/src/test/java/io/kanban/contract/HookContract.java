package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Cleanup;
import io.kanban.Completion;
import io.kanban.HookSettings;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ImportRow;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What hooks match, and that each match becomes one delivery. */
abstract class HookContract extends BoardContract {
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Test
    void eachStatusThatATaskGetsIsOneDeliveryAndTheDeliveriesFireNoHook() {
        ruin(create("before the hook"));
        hook("all", "done", "failed", "blocked", "review", "cancelled", "skipped");
        finish(create("fine"));
        long failing = create("failing");
        createAfter(failing);
        claims.fail(claim(failing).ref(), "has attempts left");
        clock.advance(HOUR);
        ruin(failing);
        tasks.edit(failing, task -> task.title("an edit repeats the status"));
        long asking = create("asking");
        claims.block(claim(asking).ref(), "which one?");
        tasks.cancel(List.of(asking));
        long reviewed = create(NewTask.titled("reviewed").review(true));
        finish(reviewed);
        tasks.approve(reviewed);

        List<String> expected = List.of("done", "failed", "skipped", "blocked", "cancelled", "review", "done");
        assertEquals(expected, types("all"));

        List<Task> deliveries = deliveries("all");
        finish(deliveries.get(0).id());
        ruin(deliveries.get(1).id());
        assertEquals(expected, types("all"));
        assertTrue(tasks.get(deliveries.get(0).id()).archived());
        assertFalse(tasks.get(deliveries.get(1).id()).archived());
        assertTrue(deliveries.stream().allMatch(task -> task.batch().isEmpty()));
        assertEquals(
                List.of(),
                board.maintenance().doctor().problems().stream()
                        .filter(found -> !found.check().equals("hooks"))
                        .toList());
    }

    @Test
    void thePayloadDescribesTheTaskAsItWasAndHoldsNoTokenOrVariable() throws IOException {
        hook("team", "failed", "blocked");
        long id = create(command()
                .title("say \"hi\"\n\\")
                .key("k")
                .batch("b")
                .env("PASSWORD", "hunter2")
                .maxAttempts(1));
        Attempt attempt = dispatch(1).get(0);
        Path log = BoardInternals.of(board).boardLocation().logFile(id, 1);
        Files.createDirectories(log.getParent());
        Files.writeString(log, "early\n".repeat(50) + "KANBAN_TOKEN=" + attempt.token() + "\nbo\0om\n");
        end(AttemptEnd.exited(attempt.run().id(), 3));
        tasks.retry(List.of(id));

        String payload = payloads("team").get(0);
        assertEquals(
                "{\"id\":\"ID\",\"type\":\"failed\",\"timestamp\":\"2030-01-01T00:00:00.000Z\","
                        + "\"text\":\"Task 1 (say \\\"hi\\\" \\\\) of batch b failed: exit code 3\","
                        + "\"data\":{\"task\":{\"id\":1,\"key\":\"b/k\",\"title\":\"say \\\"hi\\\"\\u000a\\\\\","
                        + "\"status\":\"failed\",\"error\":\"exit code 3\",\"question\":null,\"lane\":\"default\","
                        + "\"labels\":[],\"batch\":\"b\",\"attempt\":1,\"log_tail\":\""
                        + "early\\u000a".repeat(18) + "KANBAN_TOKEN=[token]\\u000abo\uFFFDom\\u000a\"}}}",
                payload.replaceFirst("msg_[0-9a-f]{32}", "ID"));

        long asking = create("asking");
        claims.block(claim(asking).ref(), "say \"status\":\"failed\"?");
        assertEquals(List.of("failed", "blocked"), types("team"));
        assertTrue(payloads("team").get(1).contains("\"error\":null,\"question\":\"say "));
    }

    @Test
    void aLaneAndALabelNarrowTasksAndBatches() {
        set(
                "narrow",
                hook -> hook.on("failed").on("batch-failed").lane("builds").label("urgent"));
        ruin(create(NewTask.titled("other lane").label("urgent").batch("elsewhere")));
        ruin(create(NewTask.titled("other label").lane("builds").label("urgently")));
        long both = create(NewTask.titled("both").lane("builds").label("urgent").batch("b"));
        long last = create(NewTask.titled("neither").batch("b"));
        ruin(both);
        finish(last);

        assertEquals(List.of("failed", "batch-failed"), types("narrow"));
    }

    @Test
    void importedHistoryIsNoMatch() {
        hook("team", "done", "batch-done");
        ImportRow.History history = new ImportRow.History(
                List.of(),
                List.of(),
                List.of(new ImportRow.PastEvent("completed", "old", clock.instant(), null, Map.of("status", "done"))),
                List.of());
        ImportRow.Past past = new ImportRow.Past(TaskStatus.DONE, null, 0, null, false, null, null, null, history);
        NewTask old = NewTask.titled("old").batch("b").build();
        BoardInternals.of(board).importing().importRows(List.of(new ImportRow("row 1", null, old, past)), false);

        assertEquals(List.of(), types("team"));
    }

    @Test
    void aBatchIsReportedOnceForEachSettlingEvenIfNothingLookedInBetween() {
        hook("team", "batch-done", "batch-failed");
        long first = create(NewTask.titled("first").batch("b"));
        long second = create(NewTask.titled("second").batch("b").after(first).review(true));
        long third = create(NewTask.titled("third").batch("b").after(second));
        ruin(first);
        tasks.retry(List.of(first));
        ruin(first);
        tasks.retry(List.of(first));
        finish(first);
        finish(second);
        tasks.approve(second);
        finish(third);
        tasks.archive(List.of(third));

        assertEquals(List.of("batch-failed", "batch-failed", "batch-failed", "batch-done"), types("team"));
        assertEquals(
                List.of(
                        "Batch b failed: 1 failed, 2 skipped. Task 1 (first) failed: ruined",
                        "Batch b waits for a person: 1 todo, 1 review, 1 done. Task 2 (second) is in review",
                        "Batch b is done: 3 done"),
                fields("team", "text").subList(1, 4));
    }

    @Test
    void aBatchDoesNotSettleBetweenACompletionAndItsSuccessors() {
        hook("team", "batch-done");
        Claim first = claim(create(NewTask.titled("first").batch("b")));
        claims.complete(Completion.of(first.ref())
                .withSuccessors(List.of(NewTask.titled("next").batch("b").build())));
        assertEquals(List.of(), types("team"));

        clock.advance(SECOND);
        claims.complete(claim().ref(), null);
        assertEquals(List.of("batch-done"), types("team"));
    }

    @Test
    void subtasksKeepTheirBatchOpenAndOneThatIsBlockedSettlesIt() {
        hook("team", "batch-done", "batch-failed");
        Claim spawner = claim(create(NewTask.titled("discover").batch("b")));
        long merge =
                create(NewTask.titled("merge").batch("b").after(spawner.task().id()));
        long part = claims.spawn(spawner.ref(), NewTask.titled("part").build()).id();
        clock.advance(SECOND);
        claims.complete(spawner.ref(), null);
        assertEquals(List.of(), types("team"));

        Claim waiting = claim(part);
        long piece =
                claims.spawn(waiting.ref(), NewTask.titled("piece").build()).id();
        claims.await(waiting.ref(), Wait.forSubtasks());
        claims.block(claim(piece).ref(), "which one?");
        assertEquals("blocked", tasks.batch("b").verdict());
        assertEquals(List.of("batch-failed"), types("team"));

        tasks.unblock(List.of(piece), null);
        List.of(piece, part, merge).forEach(this::finish);
        assertEquals(List.of("batch-failed", "batch-done"), types("team"));
    }

    @Test
    void batchesThatWaitForABlockedTaskOutsideThemSettle() {
        hook("team", "batch-failed");
        set("elsewhere", hook -> hook.on("batch-failed").lane("gates"));
        long gate = create(NewTask.titled("gate").lane("gates"));
        long between = createAfter(gate);
        create(NewTask.titled("first").batch("a").after(gate));
        create(NewTask.titled("second").batch("b").after(between));
        create(NewTask.titled("third").batch("c").after(gate));
        long free = create(NewTask.titled("free").batch("c"));
        tick();

        claims.block(claim(gate).ref(), "which one?");
        assertEquals(2, types("team").size());
        finish(free);

        List<String> texts = fields("team", "text").stream().sorted().toList();
        assertEquals(3, texts.size());
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            assertTrue(
                    text.startsWith("Batch " + "abc".charAt(i) + " waits for a person") && text.contains("which one?"),
                    text);
        }
        assertEquals(List.of(), types("elsewhere"));

        tasks.cancel(List.of(gate));
        assertEquals(3, types("team").size());
    }

    /** The board's own verdict after each write is the model. One hook looks after each write, the other only at the end. */
    @Test
    void cancellingWhatABatchWaitsForIsNoSecondSettlingHoweverManyTasksAreSkipped() {
        hook("team", "batch-failed");
        long inside = create(NewTask.titled("gate").batch("own"));
        long outside = create(NewTask.titled("gate"));
        tasks.createAll(Collections.nCopies(
                700, NewTask.titled("cell").batch("own").after(inside).build()));
        tasks.createAll(Collections.nCopies(
                700, NewTask.titled("cell").batch("other").after(outside).build()));
        claims.block(claim(inside).ref(), "which one?");
        claims.block(claim(outside).ref(), "which one?");
        assertEquals(2, types("team").size());

        tasks.cancel(List.of(inside));
        assertEquals(2, types("team").size());
        tasks.cancel(List.of(outside));
        assertEquals(2, types("team").size());
    }

    @Test
    void settlingsAgreeWithTheVerdictsOfRandomBatches() {
        Random random = new Random(13);
        hook("eager", "batch-done", "batch-failed");
        hook("late", "batch-done", "batch-failed");
        board.hooks().pause("late");
        List<String> expected = new ArrayList<>();
        for (int round = 0; round < ("long".equals(System.getProperty("proof")) ? 200 : 6); round++) {
            String batch = "b" + round;
            List<Long> ids = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                NewTask.Builder task = NewTask.titled("t").review(random.nextInt(5) == 0);
                // In every other round, the first two tasks are outside the batch.
                if (round % 2 == 0 || i > 1) {
                    task.batch(batch);
                }
                if (i > 0 && random.nextInt(4) > 0) {
                    task.after(ids.get(random.nextInt(i)));
                }
                ids.add(create(task));
            }
            String before = "running";
            for (int step = 0; step < 12; step++) {
                move(tasks.get(ids.get(random.nextInt(ids.size()))), random);
                String verdict = tasks.batch(batch).verdict().replace("blocked", "failed");
                if (!verdict.equals(before) && !verdict.equals("running")) {
                    expected.add("batch-" + verdict);
                }
                before = verdict;
                tick();
            }
        }
        board.hooks().resume("late");

        assertTrue(expected.size() > 3, expected::toString);
        assertEquals(expected, types("eager"));
        assertEquals(expected, types("late"));
    }

    @Test
    void aBatchWhoseLastTasksEndTogetherIsReportedOnceByRacingTickers() throws Exception {
        hook("team", "batch-done");
        int batches = 15;
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try (Board other = openAgain()) {
            for (int i = 0; i < batches; i++) {
                CyclicBarrier together = new CyclicBarrier(2);
                List<Future<?>> ends = new ArrayList<>();
                List<Claim> two = List.of(
                        claim(create(NewTask.titled("one").batch("b" + i))),
                        claim(create(NewTask.titled("two").batch("b" + i))));
                for (Board writer : List.of(board, other)) {
                    Claim own = two.get(ends.size());
                    ends.add(threads.submit(() -> {
                        together.await();
                        writer.claims().complete(own.ref(), null);
                        return BoardInternals.of(writer).ticker().tick();
                    }));
                }
                for (Future<?> end : ends) {
                    end.get();
                }
            }
        } finally {
            threads.shutdownNow();
        }

        assertEquals(
                IntStream.range(0, batches)
                        .mapToObj(i -> "Batch b" + i + " is done: 2 done")
                        .toList(),
                fields("team", "text"));
    }

    @Test
    void aBurstOfSeveralPagesIsDeliveredWholeOrAsOneDigest() {
        int size = 700;
        hook("each", "cancelled", "batch-failed");
        set("gathered", hook -> hook.on("cancelled").gather(Duration.ofMinutes(5)));
        List<Long> ids = tasks
                .createAll(
                        Collections.nCopies(size, NewTask.titled("t").batch("b").build()))
                .stream()
                .map(Task::id)
                .toList();
        tasks.cancel(ids.subList(0, size - 1));
        assertEquals(List.of(), types("gathered"));
        clock.advance(Duration.ofMinutes(4));
        tasks.cancel(ids.subList(size - 1, size));
        assertEquals(List.of(), types("gathered"));
        clock.advance(Duration.ofMinutes(2));
        tasks.cancel(List.of(create("after the window")));

        CompletableFuture<Void> rival = CompletableFuture.runAsync(this::tick);
        assertEquals(List.of("digest"), types("gathered"));
        rival.join();
        assertTrue(payloads("gathered").get(0).contains("\"count\":700,\"counts\":{\"cancelled\":700},\"items\":[{"));
        assertEquals(size + 2, types("each").size());
        assertEquals(size, types("each").indexOf("batch-failed"));

        clock.advance(Duration.ofMinutes(5));
        assertEquals(
                List.of(
                        "700 cancelled. The first: Task 1 (t) of batch b was cancelled",
                        "(after the window) was cancelled"),
                fields("gathered", "text").stream()
                        .map(text -> text.replaceFirst("^Task \\d+ ", ""))
                        .toList());
    }

    @Test
    void aDigestIsNotHeldUpByAClockThatIsSetBackNorByAProgramThatExits() {
        set("team", hook -> hook.on("failed").gather(HOUR));
        ruin(create("one"));
        tick();
        clock.advance(Duration.ofDays(-7));
        assertEquals(List.of("digest"), types("team"));

        ruin(create("two"));
        assertEquals(1, types("team").size());
        BoardInternals.of(board).deliveries().endGathering();
        assertEquals(2, deliveries("team").size());
    }

    @Test
    void gcKeepsWhatAHookHasNotSeenAndNothingElse() {
        set("team", hook -> hook.on("failed").on("schedule-skipped").label("watched"));
        long unseen = create(NewTask.titled("unseen").label("watched"));
        ruin(unseen);
        ruin(create("without the label"));
        finish(create(NewTask.titled("another status").label("watched")));
        board.hooks().pause("team");
        skipAFiring();
        clock.advance(HOUR);

        Cleanup cleanup = board.maintenance().gc(SECOND);
        assertEquals(Map.of(unseen, "hook team has not yet seen how it ended"), cleanup.kept());
        assertEquals(2, cleanup.tasks());

        board.hooks().resume("team");
        assertEquals(List.of("failed", "schedule-skipped"), types("team"));
        assertTrue(payloads("team").get(1).contains("\"schedule\":{\"name\":\"hourly\""), payloads("team")::toString);
        deliveries("team").forEach(delivery -> finish(delivery.id()));
        clock.advance(HOUR);
        assertEquals(3, board.maintenance().gc(SECOND).tasks());
        assertEquals(List.of(), types("team"));
    }

    @Test
    void gcKeepsABatchWhoseSettlingIsUnseen() {
        hook("team", "batch-done");
        finish(create(NewTask.titled("only").batch("b")));
        clock.advance(HOUR);

        assertEquals(0, board.maintenance().gc(SECOND).tasks());
        assertEquals(List.of("batch-done"), types("team"));
        assertEquals(1, board.maintenance().gc(SECOND).tasks());
    }

    @Test
    void settingAHookAgainJudgesThePastByTheOldSettingsAndKeepsItsPause() {
        hook("team", "failed");
        ruin(create("failed under the old settings"));
        finish(create("done under the old settings"));
        hook("team", "done");
        finish(create("done under the new ones"));
        assertEquals(List.of("failed", "done"), types("team"));

        board.hooks().pause("team");
        hook("team", "done");
        finish(create("done while paused"));
        assertEquals(2, types("team").size());
        assertFalse(board.hooks().resume("team").paused());
        assertEquals(3, types("team").size());
    }

    @Test
    void aWorkerAloneMakesAndHandlesTheDeliveriesForItsLane() {
        board.hooks().set("team", hook -> hook.on("failed").toLane("alerts"));
        List<String> alerts = new CopyOnWriteArrayList<>();
        try (Worker worker = Worker.on(board).start(job -> {
            if (!job.task().lane().equals("alerts")) {
                return Outcome.failedPermanently("no");
            }
            alerts.add(field(job.task().payload().orElseThrow(), "text"));
            return Outcome.done();
        })) {
            create("doomed");
            assertTrue(worker.awaitIdle(PATIENCE));
        }

        assertEquals(List.of("Task 1 (doomed) failed: no"), alerts);
    }

    @Test
    void aDeliveryIsRetriedForAboutADayAndKeepsNobodyFromBeingIdle() {
        hook("team", "failed");
        long id = board.hooks().test("team").id();
        long start = clock.millis();
        while (tasks.get(id).status() != TaskStatus.FAILED) {
            claims.fail(claim(id).ref(), "down");
            assertFalse(BoardInternals.of(board)
                    .workerBackend()
                    .outlook(ClaimRequest.any(), List.of())
                    .pending());
            tasks.why(id).until().ifPresent(next -> clock.advance(Duration.between(clock.instant(), next)));
        }

        assertEquals(24, Duration.ofMillis(clock.millis() - start).toHours());
        assertEquals(1, board.hooks().get("team").failed());
        assertEquals(1, board.hooks().retry("team"));
        assertStatus(TaskStatus.READY, id);
    }

    @Test
    void aCommandsDeliveriesAreOutOfOtherClaimersReachAndGoWithTheHook() {
        board.hooks().set("team", hook -> hook.on("failed").command(List.of("true")));
        long id = board.hooks().test("team").id();
        assertEquals(List.of(), dispatch(5));
        assertEquals(List.of(), claimAll());
        assertReason("no_dispatcher", id);
        board.hooks().pause("team");
        assertReason("hook_paused", id);
        assertRefused("lane_in_use", "belongs to hook team", () -> board.lanes().remove("kanban.hook.team"));
        assertRefused("hook_in_use", "still wait", () -> hook("team", "failed"));
        assertRefused("no_delivery", "not a delivery", () -> board.hooks().retry("team", create("other")));

        assertEquals(1, board.hooks().remove("team").pending());
        assertStatus(TaskStatus.CANCELLED, id);
        assertEquals(List.of(), board.hooks().list());
        assertRefused("no_hook", "no hook 'team'", () -> board.hooks().pause("team"));
    }

    @Test
    void badSettingsAreRefusedByName() {
        assertRefused("invalid_input", "name must be", () -> hook("a/b", "failed"));
        assertRefused("invalid_input", "'fail' is not a kind", () -> hook("team", "fail"));
        assertRefused("invalid_input", "needs a kind", () -> hook("team"));
        assertRefused("invalid_input", "needs one of", () -> board.hooks().set("team", hook -> hook.on("done")));
        assertRefused(
                "invalid_input",
                "only one",
                () -> set("team", hook -> hook.on("done").command(List.of("true"))));
        assertRefused("invalid_input", "limit of 1d", () -> set("team", hook -> hook.gather(Duration.ofHours(25))));
        assertRefused("invalid_input", "is kept for", () -> set("team", hook -> hook.toLane("kanban.hook.team")));
        assertRefused(
                "invalid_input",
                "has none",
                () -> set("team", hook -> hook.on("done").secretFile(Path.of("s"))));
        assertEquals(List.of(), board.hooks().list());
        assertEquals(List.of(), ids(TaskQuery.builder()));
    }

    private void move(Task task, Random random) {
        List<Long> id = List.of(task.id());
        switch (task.status()) {
            case READY -> {
                Claim claim = claim(task.id());
                switch (random.nextInt(6)) {
                    case 0 -> claims.failPermanently(claim.ref(), "no");
                    case 1 -> claims.block(claim.ref(), "why?");
                    default -> claims.complete(claim.ref(), null);
                }
            }
            case BLOCKED -> {
                List<Task> unused = random.nextBoolean() ? tasks.unblock(id, null) : tasks.cancel(id);
            }
            case REVIEW -> tasks.approve(task.id());
            case FAILED, CANCELLED -> tasks.retry(id);
            default -> {}
        }
        clock.advance(SECOND);
    }

    private void skipAFiring() {
        NewTask task = NewTask.titled("report").build();
        board.schedules()
                .set("hourly", NewSchedule.every(HOUR).missed("skip").task(task).build());
        clock.advance(Duration.ofMinutes(90));
        tick();
        board.schedules().remove("hourly");
    }

    private void hook(String name, String... kinds) {
        set(name, hook -> List.of(kinds).forEach(hook::on));
    }

    private void set(String name, Consumer<HookSettings> settings) {
        board.hooks().set(name, hook -> settings.accept(hook.toLane("deliveries")));
    }

    private void tick() {
        BoardInternals.of(board).ticker().tick();
    }

    /** Oldest first. */
    private List<Task> deliveries(String hook) {
        List<Task> deliveries = new ArrayList<>(board.hooks().deliveries(hook).toList());
        Collections.reverse(deliveries);
        return deliveries;
    }

    private List<String> payloads(String hook) {
        tick();
        return deliveries(hook).stream()
                .map(task -> task.payload().orElseThrow())
                .toList();
    }

    private List<String> types(String hook) {
        return fields(hook, "type");
    }

    private List<String> fields(String hook, String name) {
        return payloads(hook).stream().map(payload -> field(payload, name)).toList();
    }

    private static String field(String payload, String name) {
        Matcher field = Pattern.compile("\"" + name + "\":\"([^\"]*)\"").matcher(payload);
        assertTrue(field.find(), payload);
        return field.group(1);
    }
}
