package io.kanban.contract;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.RunOutcomes;
import io.kanban.TaskStatus;
import io.kanban.WorkerInfo;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.worker.JobType;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The list of library workers, and what becomes of the tasks of one that falls silent. */
abstract class WorkerListContract extends BoardContract {
    private static final ClaimRequest REQUEST =
            ClaimRequest.builder().worker("mailer").build();
    private static final ClaimRequest ELSEWHERE =
            ClaimRequest.builder().lane("other").build();

    /** A worker without threads, so that it gives a sign of life only when the test says so. */
    private WorkerBackend workerHolding(int starting, int prefetching) {
        WorkerBackend worker = BoardInternals.of(board).workerBackend();
        assertTrue(worker.announce(REQUEST, 1));
        worker.exchange(List.of(), REQUEST, starting, prefetching, List.of());
        return worker;
    }

    private void pass(int seconds, int step, Runnable atEachStep) {
        for (int passed = 0; passed < seconds; passed += step) {
            clock.advance(Duration.ofSeconds(step));
            atEachStep.run();
        }
    }

    private void claimElsewhere() {
        assertEquals(Optional.empty(), claims.claim(ELSEWHERE));
    }

    @Test
    void aWorkerIsListedUntilItIsClosed() {
        JobType<String> mail = JobType.of("mail");
        create(mail.task("hello").lane("out"));
        assertTrue(tasks.why(1).message().contains("no running library worker handles it"));
        StubbornHandler handler = new StubbornHandler();
        try (Worker worker = Worker.on(board)
                        .name("mailer")
                        .lane("out")
                        .concurrency(3)
                        .handle(mail, (text, job) -> handler.handle(job))
                        .start();
                handler) {
            handler.awaitStart();

            WorkerInfo listed = board.stats().workers().get(0);
            assertEquals(
                    List.of("mailer", ProcessHandle.current().pid(), 3, 1, List.of("out"), List.of("mail")),
                    List.of(
                            listed.name(),
                            listed.pid(),
                            listed.concurrency(),
                            listed.running(),
                            listed.lanes(),
                            listed.types()));
            assertFalse(listed.takesUntyped());
            assertEquals(clock.instant(), listed.lastSeenAt());
            assertEquals(Optional.empty(), listed.problem());
            assertTrue(worker.isRunning());
        }
        await().atMost(PATIENCE).until(() -> board.stats().workers().isEmpty());
    }

    @Test
    void claimsFreeTheTasksOfASilentWorkerWithinAMinute() {
        long started = create("started");
        long prefetched = create("prefetched");
        workerHolding(1, 1);

        pass(48, 4, this::claimElsewhere);
        assertStatus(TaskStatus.RUNNING, started, prefetched);
        assertEquals(
                Optional.of("no sign of life for 48s"),
                board.stats().workers().get(0).problem());

        assertReason("worker_silent", started);

        pass(12, 4, this::claimElsewhere);
        assertStatus(TaskStatus.READY, started, prefetched);
        assertEquals(List.of(RunOutcomes.EXPIRED), outcomes(started));
        assertEquals(List.of(RunOutcomes.RELEASED), outcomes(prefetched));
        assertTrue(tasks.get(started)
                .lastError()
                .orElseThrow()
                .matches("worker mailer on .* gave no sign of life for 56s"));
        assertEquals(List.of(), board.stats().workers());
    }

    @Test
    void soDoesTheTickerOfADispatcherOrWorkerThatIsTooBusyToClaim() {
        long id = create("t");
        workerHolding(1, 0);

        pass(60, 3, () -> BoardInternals.of(board).ticker().tick());

        assertStatus(TaskStatus.READY, id);
    }

    @Test
    void timeInWhichNobodyWroteDoesNotCountAgainstAWorker() {
        long id = create("t");
        WorkerBackend worker = workerHolding(1, 0);

        // An outage that begins when the worker has nearly been given up, and then a board that is up only for moments.
        pass(48, 4, this::claimElsewhere);
        pass(300, 300, this::claimElsewhere);
        pass(200, 20, this::claimElsewhere);
        pass(32, 4, this::claimElsewhere);
        assertStatus(TaskStatus.RUNNING, id);

        worker.announce(REQUEST, 1);
        pass(48, 4, this::claimElsewhere);
        assertStatus(TaskStatus.RUNNING, id);
    }

    @Test
    void onlyTheSilentWorkersTasksAreFreed() {
        long lost = create("lost");
        long kept = create("kept");
        long byHand = create("by hand");
        workerHolding(1, 0);
        WorkerBackend live = workerHolding(1, 0);
        claim(byHand);

        pass(60, 5, () -> {
            live.announce(REQUEST, 1);
            claimElsewhere();
        });

        assertStatus(TaskStatus.READY, lost);
        assertStatus(TaskStatus.RUNNING, kept, byHand);
        assertEquals(1, board.stats().workers().size());
    }

    @Test
    void theHoldOfACancelledJobEndsWithItsWorker() {
        long id = create("t");
        workerHolding(1, 0);
        tasks.cancel(List.of(id));
        assertTrue(tasks.runs(id).get(0).holding());

        pass(60, 5, this::claimElsewhere);

        assertFalse(tasks.runs(id).get(0).holding());
        assertEquals(List.of(RunOutcomes.CANCELLED), outcomes(id));
    }

    @Test
    void aWorkerThatHeldNothingIsForgottenAtOnceAndOneThatLeavesATaskIsNot() {
        workerHolding(0, 0);
        pass(3_600, 3_600, this::claimElsewhere);
        assertEquals(List.of(), board.stats().workers());

        create("t");
        workerHolding(1, 0).withdraw();
        assertEquals(1, board.stats().workers().size());
    }
}
