package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskHandler;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Steps and progress, and a handler that uses all of a flow. */
abstract class StepContract extends FlowContractBase {
    @Test
    void aStoredStepIsReplayedUntilTheTaskSucceeds() {
        ClaimRef first = start("order");
        List<String> keys = new ArrayList<>();
        assertThrows(
                IOException.class,
                () -> claims.step(first, "charge", key -> {
                    keys.add(key);
                    throw new IOException("declined");
                }));
        assertWhy(first.taskId(), "step 'charge'");
        StepBody<RuntimeException> charge = key -> keys.add(key) ? "receipt " + keys.size() : "";

        ClaimRef second = rerun(first);
        assertEquals("receipt 2", claims.step(second, "charge", charge));
        assertRefused("step_repeated", "'charge'", () -> claims.step(second, "charge", charge));
        claims.failPermanently(second, "later on");
        tasks.retry(List.of(first.taskId()));
        ClaimRef third = again(first);
        assertEquals("receipt 2", claims.step(third, "charge", charge));
        assertRefused("step_repeated", "'charge'", () -> claims.step(third, "charge", charge));
        assertEquals(keys.get(0), keys.get(1));

        claims.complete(third, null);
        assertEquals(1, tasks.flow(first.taskId()).steps().size());
        tasks.forceRetry(List.of(first.taskId()));
        assertEquals("receipt 3", claims.step(again(first), "charge", charge));
        assertNotEquals(keys.get(0), keys.get(2));
    }

    @Test
    void aStepWhoseClaimIsLostIsNotStored() {
        ClaimRef claim = start("order");
        assertThrows(
                ClaimLostException.class,
                () -> claims.step(claim, "s", key -> claims.release(claim).title()));
        assertEquals("second", claims.step(again(claim), "s", key -> "second"));
    }

    @Test
    void aStepWithTooMuchOutputNeitherRunsAgainNorGivesAPart() {
        ClaimRef claim = start("order");
        String most = "x".repeat(1 << 20);
        claims.step(claim, "most", key -> most);
        claims.step(claim, "nothing", key -> "");
        assertRefused("invalid_input", "1 MiB", () -> claims.step(claim, "big", key -> most + "x"));

        ClaimRef next = rerun(claim);
        assertEquals(most, claims.step(next, "most", key -> "again"));
        assertEquals("", claims.step(next, "nothing", key -> "again"));
        assertRefused("invalid_input", "1 MiB", () -> claims.step(next, "big", key -> "again"));
    }

    @Test
    void progressIsTheLatestValueAndLeavesNoHistory() {
        ClaimRef claim = start("copy");
        claims.progress(claim, 1, null, "starting");
        claims.progress(claim, 3, 10L, "x\0y");
        assertWhy(claim.taskId(), "Progress: 3/10, x\uFFFDy");
        assertEquals(List.of("created", "claimed"), eventKinds(claim.taskId()));
        assertEquals(
                Set.of(claim.taskId()),
                BoardInternals.of(board).flows().progressOfRunning().keySet());
        claims.release(claim);
        assertThrows(ClaimLostException.class, () -> claims.progress(claim, 4, 10L, null));
    }

    @Test
    void aCopyKeepsAFlowUnderWay(@TempDir Path folder) {
        ClaimRef claim = start("order");
        byte[] binary = {0, -1, 10};
        FlowBackend flows = BoardInternals.of(board).flows();
        flows.beginStep(claim, "s");
        flows.finishStep(claim, "s", binary, binary.length);
        long subtask = spawn(claim, "subtask");
        tasks.signal(claim.taskId(), "paid", "card");
        await(claim, Wait.forSubtasks());

        try (Board copy = Kanban.at(folder.resolve("copy")).clock(clock).openOrCreate()) {
            Kanban.copy(board, copy);
            assertTrue(copy.tasks().get(claim.taskId()).suspended());
            copy.claims().complete(ClaimRef.forced(subtask), null);
            ClaimRef next =
                    copy.claims().claim(ClaimRequest.any()).orElseThrow().ref();
            assertArrayEquals(
                    binary,
                    BoardInternals.of(copy)
                            .flows()
                            .beginStep(next, "s")
                            .output()
                            .orElseThrow());
            assertEquals(
                    subtask,
                    copy.claims().spawn(next, NewTask.titled("subtask").build()).id());
            assertEquals(
                    Optional.of("card"),
                    copy.claims().await(next, Wait.forSignal("paid")).payload());
        }
    }

    @Test
    void aHandlerChargesOnceWaitsFansOutAndGathers() {
        long order = create(NewTask.titled("order"));
        long mail = create(NewTask.titled("mail").after(order));
        AtomicInteger charges = new AtomicInteger();
        TaskHandler handler = job -> switch (job.task().title()) {
            case "order" -> {
                String receipt = job.step("charge", key -> "receipt-" + charges.incrementAndGet());
                WaitAnswer shipped = job.await(Wait.forSignal("shipped"));
                if (shipped.isPending()) {
                    yield Outcome.suspended();
                }
                job.spawnAll(
                        List.of(NewTask.titled("a").build(), NewTask.titled("b").build()));
                if (job.await(Wait.forSubtasks()).isPending()) {
                    yield Outcome.suspended();
                }
                IntStream.rangeClosed(1, 100_000).forEach(done -> job.progress(done, 100_000));
                yield Outcome.done(receipt + " " + shipped.payload().orElseThrow() + " " + results(job.subtasks()));
            }
            case "mail" -> Outcome.done(results(job.parents()));
            default -> Outcome.done(job.task().title().toUpperCase(Locale.ROOT));
        };
        try (Worker worker = Worker.on(board).start(handler)) {
            assertTrue(worker.awaitIdle(PATIENCE));
            assertReason("signal", order);
            tasks.signal(order, "shipped", "by post");
            assertTrue(tasks.await(TaskQuery.builder().build(), PATIENCE).allDone());
        }
        assertEquals(Optional.of("receipt-1 by post AB"), tasks.get(mail).result());
        assertEquals(List.of("suspended", "suspended", "completed"), outcomes(order));
        assertEquals(100_000, tasks.flow(order).progress().orElseThrow().done());
    }

    @Test
    void aSignalBetweenTheQuestionAndTheSuspensionIsNotLost() {
        long id = create("order");
        Worker.on(board)
                .handle(job -> {
                    boolean paid = !job.await(Wait.forSignal("paid")).isPending();
                    if (paid || !job.await(Wait.forSignal("cancelled")).isPending()) {
                        return Outcome.done();
                    }
                    tasks.signal(id, "cancelled", null);
                    return Outcome.suspended();
                })
                .runReady();
        assertEquals(List.of("suspended", "completed"), outcomes(id));
    }

    @Test
    void aSuspensionWithNothingToWaitForFailsTheAttempt() {
        long id = create(NewTask.titled("confused").maxAttempts(1));
        Worker.on(board).handle(job -> Outcome.suspended()).runReady();
        assertWhy(id, "none of its waits is pending");
    }

    private static String results(Stream<Task> found) {
        return found.map(task -> task.result().orElseThrow()).collect(Collectors.joining());
    }
}
