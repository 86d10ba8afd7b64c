package io.kanban.contract;

import static io.kanban.TaskStatus.CANCELLED;
import static io.kanban.TaskStatus.DONE;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;

/** A task and its slots are held until its handler has returned. */
public abstract class WorkerHoldContract extends BoardContract {
    private final StubbornHandler handler = new StubbornHandler();

    @Test
    void aTimedOutHandlerKeepsItsTaskAndItsSlot() {
        long slow = create(withSlot().timeout(Duration.ofMillis(100)).maxAttempts(1));
        try (Worker worker = Worker.on(board).lane("default").concurrency(3).start(handler);
                handler) {
            handler.awaitInterrupt();
            clock.advance(Duration.ofMinutes(1));
            long rival = create(withSlot().lane("other"));
            assertEquals(List.of(), claimAll());
            assertEquals(List.of("open"), outcomes(slow));
            handler.close();
            assertTrue(worker.awaitIdle(PATIENCE));
            assertEquals(List.of("timed_out"), outcomes(slow));
            assertEquals(List.of(rival), claimAll());
        }
    }

    @Test
    void aCancelledHandlerKeepsItsTaskAndItsSlot() {
        assertHeldAfter(id -> tasks.cancel(List.of(id)));
    }

    @Test
    void aForcedHandlerKeepsItsTaskAndItsSlot() {
        assertHeldAfter(id -> claims.complete(ClaimRef.forced(id), "by hand"));
    }

    @Test
    void whatAForcedMoveReadiedWaitsForTheHandler() {
        long parent = create("parent");
        long child = create(NewTask.titled("child").lane("other").after(parent));
        try (Worker worker = Worker.on(board).lane("default").start(handler);
                handler) {
            handler.awaitStart();
            claims.complete(ClaimRef.forced(parent), null);
            assertEquals(List.of(), claimAll());
            handler.close();
            assertTrue(worker.awaitIdle(PATIENCE));
            assertStatus(DONE, parent);
            assertEquals(List.of(child), claimAll());
        }
    }

    @Test
    void theHoldOfAWorkerThatFellSilentEndsWithItsLease() {
        long id = create(withSlot());
        BoardInternals.of(board).workerBackend().exchange(List.of(), ClaimRequest.any(), 1, 0, Set.of());
        tasks.cancel(List.of(id));
        long rival = create(withSlot());
        assertEquals(List.of(), claimAll());
        assertEquals(List.of(), supervision.holding(), "a dispatcher would adopt the run");
        clock.advance(HOUR);
        assertEquals(List.of(rival), claimAll());
        assertStatus(CANCELLED, id);
    }

    @Test
    void theHoldOfAWorkerThatDiedEndsAtOnce() throws Exception {
        long id = create(withSlot());
        Process jvm = new ProcessBuilder("sleep", "600").start();
        try {
            ClaimRequest request = ClaimRequest.builder().pid(jvm.pid()).build();
            BoardInternals.of(board).workerBackend().exchange(List.of(), request, 1, 0, Set.of());
            tasks.cancel(List.of(id));
            create(withSlot());
            assertEquals(List.of(), claimAll());
        } finally {
            jvm.destroyForcibly().waitFor();
        }
        assertEquals(1, claimAll().size());
        assertFalse(tasks.runs(id).get(0).holding());
        assertTrue(supervision.ranHere(tasks.runs(id).get(0).id()));
    }

    private void assertHeldAfter(LongConsumer move) {
        long id = create(withSlot());
        try (Worker worker = Worker.on(board).lane("default").start(handler);
                handler) {
            handler.awaitStart();
            move.accept(id);
            handler.awaitInterrupt();
            tasks.forceRetry(List.of(id));
            long rival = create(withSlot().lane("other"));
            assertEquals(List.of(), claimAll());
            assertReason("processes_remain", id);
            assertTrue(tasks.why(id).message().contains("handler"));
            assertEquals(List.of(), Boards.storeOf(board).read(read -> Invariants.violations(read.handle())));
            tasks.cancel(List.of(id));
            handler.close();
            assertTrue(worker.awaitIdle(PATIENCE));
            await().atMost(PATIENCE).until(() -> claimAll().equals(List.of(rival)));
            assertTrue(eventKinds(id).contains("freed"));
        }
    }

    private static NewTask.Builder withSlot() {
        return NewTask.titled("t").resource("gpu");
    }
}
