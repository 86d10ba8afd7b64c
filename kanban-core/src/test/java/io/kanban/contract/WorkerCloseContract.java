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
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** How a worker stops, and what it says of itself. */
public abstract class WorkerCloseContract extends BoardContract {
    @Test
    void handlersAreToldBeforeTheyAreInterrupted() throws Exception {
        long id = create("t");
        CompletableFuture<Boolean> stoppingAtFirst = new CompletableFuture<>();
        Worker worker = Worker.on(board).start(job -> {
            stoppingAtFirst.complete(job.isStopping());
            await().atMost(PATIENCE).until(job::isStopping);
            return job.isCancelled() ? Outcome.failed("interrupted too early") : Outcome.done();
        });
        assertFalse(stoppingAtFirst.get());
        assertTrue(worker.isRunning());
        assertTrue(worker.close(HOUR));
        assertStatus(DONE, id);
        assertFalse(worker.isRunning());
        assertEquals(Optional.empty(), worker.failure());
    }

    @Test
    void afterTheGraceHandlersAreInterruptedAndUseNoAttempt() throws Exception {
        long repeatable = create("t");
        long once = create(NewTask.titled("t").maxAttempts(1));
        CountDownLatch started = new CountDownLatch(2);
        try (Worker worker = Worker.on(board).concurrency(2).start(job -> {
            started.countDown();
            new CountDownLatch(1).await();
            return Outcome.done();
        })) {
            started.await();
            worker.close(Duration.ofMillis(50));
        }
        for (long id : List.of(repeatable, once)) {
            assertEquals(List.of("interrupted"), outcomes(id));
            assertEquals(0, tasks.get(id).attempts());
        }
        assertStatus(READY, repeatable);
        assertStatus(BLOCKED, once);
    }

    @Test
    void aHandlerThatIgnoresTheInterruptKeepsItsTaskButNotTheCaller() {
        long id = create("t");
        StubbornHandler handler = new StubbornHandler();
        try (Worker worker = Worker.on(board).start(handler);
                handler) {
            handler.awaitStart();
            assertFalse(worker.close(Duration.ZERO));
            await().atMost(PATIENCE).until(() -> outcomes(id).equals(List.of("interrupted")));
            assertEquals(List.of(), claimAll());
        }
        assertEquals(0, tasks.get(id).attempts());
        assertEquals(List.of(id), claimAll());
    }

    @Test
    void aHandlerCanCloseItsOwnWorker() throws Exception {
        CompletableFuture<Worker> own = new CompletableFuture<>();
        long id = create("t");
        try (Worker worker = Worker.on(board).start(job -> {
            own.get().close(Duration.ZERO);
            new CountDownLatch(1).await();
            return Outcome.done();
        })) {
            own.complete(worker);
            await().atMost(PATIENCE).until(() -> outcomes(id).equals(List.of("interrupted")));
        }
    }

    @Test
    void noWorkerStartsOnAClosedBoard() {
        Board own = openAgain();
        Board alias = own.actingAs("other");
        own.close();
        for (Board closed : List.of(own, alias)) {
            assertRefused("closed", "closed", () -> Worker.on(closed).start(job -> Outcome.done()));
        }
    }

    @Test
    void aWorkerThatHasStoppedCanBeAskedWhy() {
        Board own = openAgain();
        Worker worker = Worker.on(own).start(job -> Outcome.done());
        own.close();
        await().atMost(PATIENCE).until(() -> !worker.isRunning());
        assertEquals("closed", worker.failure().orElseThrow().code());
        assertRefused("closed", "closed", worker::close);
        assertEquals("closed", worker.failure().orElseThrow().code());
    }
}
