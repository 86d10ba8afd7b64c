package io.kanban.contract;

import static io.kanban.TaskStatus.BLOCKED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.READY;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskHandler;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** The in-process worker. */
public abstract class WorkerContract extends BoardContract {
    @Test
    void itRunsEachTaskOnceWithAndWithoutPrefetch() {
        for (int prefetch : new int[] {0, 64}) {
            tasks.createAll(Collections.nCopies(300, NewTask.titled("t").build()));
            Queue<Long> handled = new ConcurrentLinkedQueue<>();
            drain(Worker.on(board).concurrency(4).prefetch(prefetch), job -> {
                handled.add(job.task().id());
                return Outcome.done("ok");
            });
            assertEquals(
                    List.of(300, 300),
                    List.of(handled.size(), Set.copyOf(handled).size()));
        }
        assertEquals(600L, board.stats().counts().get(DONE));
    }

    @Test
    void anExceptionOrARefusedSuccessorFailsOnlyItsOwnAttempt() {
        long thrower = create(NewTask.titled("throws").backoff(Duration.ZERO).maxAttempts(2));
        long orphaner = create(NewTask.titled("bad successor").maxAttempts(1));
        long parent = create("good successor");
        drain(Worker.on(board).concurrency(3), job -> switch (job.task().title()) {
            case "throws" -> throw new StackOverflowError("too deep");
            case "bad successor" ->
                Outcome.done()
                        .withSuccessors(
                                List.of(NewTask.titled("x").after("nope").build()));
            case "good successor" ->
                Outcome.done()
                        .withSuccessors(
                                List.of(NewTask.titled("next").after(parent).build()));
            default -> Outcome.blocked("ask");
        });
        assertEquals(List.of("failed", "failed"), outcomes(thrower));
        assertTrue(tasks.get(thrower).lastError().get().contains("too deep"));
        assertTrue(tasks.get(orphaner).lastError().get().contains("'nope'"));
        assertStatus(BLOCKED, tasks.children(parent).get(0));
    }

    @Test
    void aHandlerSeesItsCancellationAndItsTimeout() {
        long cancelled = create("t");
        long slow = create(NewTask.titled("t").timeout(Duration.ofMillis(200)).maxAttempts(1));
        Map<Long, Boolean> seen = new ConcurrentHashMap<>();
        drain(Worker.on(board).concurrency(2), job -> {
            if (job.task().id() == cancelled) {
                tasks.cancel(List.of(cancelled));
            }
            try {
                new CountDownLatch(1).await();
            } finally {
                seen.put(job.task().id(), job.isCancelled());
            }
            return Outcome.done();
        });
        assertEquals(Map.of(cancelled, true, slow, true), seen);
        assertEquals(List.of(List.of("cancelled"), List.of("timed_out")), List.of(outcomes(cancelled), outcomes(slow)));
    }

    @Test
    void leasesAreRenewedInTheBackground() {
        long id = create("t");
        drain(Worker.on(board).lease(Duration.ofMillis(300)), job -> {
            clock.advance(HOUR);
            await().atMost(PATIENCE)
                    .until(() -> tasks.runs(id).get(0).leaseExpiresAt().get().isAfter(clock.instant()));
            return Outcome.done();
        });
        assertEquals(List.of("completed"), outcomes(id));
    }

    @Test
    void aWorkerThatWasHeldUpDoesNotExpireItsOwnTask() {
        long slow = create(NewTask.titled("slow").maxAttempts(1));
        drain(Worker.on(board).concurrency(2), job -> {
            if (job.task().id() == slow) {
                clock.advance(HOUR);
                long next = create("next");
                await().atMost(PATIENCE).until(() -> tasks.get(next).status() == DONE);
            }
            return Outcome.done();
        });
        assertEquals(List.of("completed"), outcomes(slow));
    }

    @Test
    void closingFinishesCurrentWorkAndReturnsTheRest() throws Exception {
        long current = create("current");
        long prefetched = create("prefetched");
        CountDownLatch started = new CountDownLatch(1);
        Worker worker = Worker.on(board).prefetch(8).start(job -> {
            started.countDown();
            await().atMost(PATIENCE).until(() -> outcomes(prefetched).equals(List.of("released")));
            return Outcome.done();
        });
        started.await();
        worker.close();
        assertStatus(DONE, current);
        assertEquals(
                List.of(READY, 0),
                List.of(tasks.get(prefetched).status(), tasks.get(prefetched).attempts()));
    }

    @Test
    void anIdleWorkerTakesNewWorkAndSitsThroughBackOffs() {
        try (Worker worker =
                Worker.on(board).start(job -> job.run().number() == 1 ? Outcome.failed("once") : Outcome.done())) {
            assertTrue(worker.awaitIdle(PATIENCE));
            long id = create("t");
            await().atMost(PATIENCE).until(() -> tasks.get(id).attempts() == 1);
            assertFalse(worker.awaitIdle(Duration.ofMillis(50)));
            clock.advance(HOUR);
            assertTrue(worker.awaitIdle(PATIENCE));
            assertStatus(DONE, id);
        }
    }

    @Test
    void aWorkerWhoseBoardIsClosedSaysSo() {
        Board own = openAgain();
        try (Worker worker = Worker.on(own).start(job -> Outcome.done())) {
            own.close();
            assertRefused("closed", "closed", () -> worker.awaitIdle(PATIENCE));
        }
    }

    private static void drain(Worker.Builder settings, TaskHandler handler) {
        try (Worker worker = settings.start(handler)) {
            assertTrue(worker.awaitIdle(PATIENCE));
        }
    }
}
