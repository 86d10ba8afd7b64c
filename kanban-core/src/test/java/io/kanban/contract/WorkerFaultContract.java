package io.kanban.contract;

import static io.kanban.TaskStatus.BLOCKED;
import static io.kanban.TaskStatus.FAILED;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimLostException;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskHandler;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Nothing that a handler throws, notes or returns harms its worker, or repeats finished work. */
public abstract class WorkerFaultContract extends BoardContract {
    private static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        @Override
        public String getMessage() {
            throw new IllegalStateException("no message");
        }
    }

    @Test
    void anExceptionThatCannotBeReadIsAFailedAttempt() {
        long thrown = create(NewTask.titled("thrown").maxAttempts(1));
        long cause = create(NewTask.titled("cause").maxAttempts(1));
        drain(job -> {
            throw job.task().id() == thrown ? new Unreadable() : new IllegalStateException("outer", new Unreadable());
        });
        assertStatus(FAILED, thrown, cause);
        assertTrue(tasks.get(thrown).lastError().get().contains("Unreadable"));
        assertTrue(tasks.get(cause).lastError().get().matches(".*outer.*Unreadable.*"));
    }

    @Test
    void aResultThatCannotBeStoredDoesNotRepeatTheWork() {
        Map<String, String> results = Map.of("NUL", "a\0b", "surrogate", "\ud83d", "1 MiB", "x".repeat(2 << 20));
        List<Long> ids = results.keySet().stream()
                .map(title -> create(NewTask.titled(title).backoff(Duration.ZERO)))
                .toList();
        drain(job -> Outcome.done(results.get(job.task().title())).withSuccessors(List.of()));
        for (long id : ids) {
            assertEquals(List.of("failed"), outcomes(id));
            assertStatus(FAILED, id);
            assertTrue(tasks.get(id).lastError().get().contains(tasks.get(id).title()));
        }
    }

    @Test
    void aNoteOrAReasonIsMadeStorable() {
        long id = create(NewTask.titled("t").maxAttempts(1));
        drain(job -> {
            job.note("a\0b");
            job.note("x".repeat(5_000));
            return Outcome.blocked("c\0d");
        });
        assertStatus(BLOCKED, id);
        assertEquals("c\uFFFDd", tasks.get(id).lastError().get());
        assertEquals(
                List.of("a\uFFFDb", "x".repeat(4_095) + "…"),
                board.events()
                        .ofTask(id, 0)
                        .filter(event -> event.kind().equals("heartbeat"))
                        .map(event -> event.data().get("note"))
                        .toList());
    }

    @Test
    void aNoteStillTellsOfALostClaim() {
        long id = create("t");
        AtomicReference<ClaimLostException> told = new AtomicReference<>();
        drain(job -> {
            tasks.cancel(List.of(id));
            told.set(assertThrows(ClaimLostException.class, () -> {
                while (true) {
                    job.note("still here");
                }
            }));
            return Outcome.done();
        });
        assertEquals("claim_lost", told.get().code());
    }

    @Test
    void aWorkerNeverRunsATaskTwiceAtOnceEvenIfARivalExpiredIt() {
        long id = create(NewTask.titled("t").backoff(Duration.ZERO).maxAttempts(2));
        StubbornHandler stubborn = new StubbornHandler();
        TaskHandler handler = job -> job.task().id() == id ? stubborn.handle(job) : Outcome.done();
        try (Worker worker = Worker.on(board).concurrency(3).start(handler);
                stubborn) {
            stubborn.awaitStart();
            clock.advance(HOUR);
            claims.claim(ClaimRequest.builder().lane("other").build());
            long later = create("later");
            await().atMost(PATIENCE).until(() -> outcomes(later).equals(List.of("completed")));
            assertEquals(List.of("expired"), outcomes(id));
            stubborn.close();
            assertTrue(worker.awaitIdle(PATIENCE));
            assertEquals(List.of("expired", "failed"), outcomes(id));
        }
    }

    @Test
    void aCancelledTaskThatWasOnlyPrefetchedIsFreedBeforeItsTurn() {
        create("first");
        long prefetched = create("prefetched");
        StubbornHandler handler = new StubbornHandler();
        try (Worker worker = Worker.on(board).prefetch(4).start(handler);
                handler) {
            handler.awaitStart();
            tasks.cancel(List.of(prefetched));
            await().atMost(PATIENCE).until(() -> !tasks.runs(prefetched).get(0).holding());
            assertEquals(1, handler.starts());
            assertTrue(worker.isRunning());
        }
    }

    @Test
    void claimsThatAWorkerNeverHeardOfAreReturnedAndNoOthers() {
        List<Long> ids = List.of(create("known"), create("unknown"), create("another worker's"));
        WorkerBackend workerBackend = BoardInternals.of(board).workerBackend();
        var known = workerBackend
                .exchange(List.of(), ClaimRequest.any(), 2, 0, Set.of())
                .get(0);
        BoardInternals.of(board).workerBackend().exchange(List.of(), ClaimRequest.any(), 1, 0, Set.of());
        workerBackend.releaseAllBut(List.of(known));
        assertEquals(
                List.of("open", "released", "open"),
                ids.stream().map(id -> outcomes(id).get(0)).toList());
    }

    private void drain(TaskHandler handler) {
        Worker worker = Worker.on(board).start(handler);
        assertTrue(worker.awaitIdle(PATIENCE));
        worker.close();
    }
}
