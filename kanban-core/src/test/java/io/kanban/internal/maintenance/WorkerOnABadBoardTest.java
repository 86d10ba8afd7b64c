package io.kanban.internal.maintenance;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.files.FileTrees;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class WorkerOnABadBoardTest extends MaintenanceTestBase {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Test
    void aTimeoutIsKeptWhileTheBoardIsBusy() throws Exception {
        create(NewTask.titled("slow").timeout(Duration.ofSeconds(1)).maxAttempts(1));
        create("quick");
        CountDownLatch started = new CountDownLatch(2);
        CountDownLatch locked = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(1);
        try (Worker worker = Worker.on(board).concurrency(2).start(job -> {
            started.countDown();
            try {
                (job.task().title().equals("quick") ? locked : new CountDownLatch(1)).await();
            } catch (InterruptedException stopped) {
                interrupted.countDown();
            }
            return Outcome.done();
        })) {
            started.await();
            Boards.storeOf(board).write(held -> {
                locked.countDown();
                await().atMost(Duration.ofSeconds(20)).until(() -> interrupted.getCount() == 0);
                return true;
            });
            assertTrue(worker.awaitIdle(PATIENCE));
        }
    }

    @Test
    void aWorkerWhoseBoardIsRemovedSaysSo() throws Exception {
        try (Worker worker = Worker.on(board).start(job -> Outcome.done())) {
            assertTrue(worker.awaitIdle(PATIENCE));
            FileTrees.delete(home);
            assertThrows(KanbanException.class, () -> worker.awaitIdle(PATIENCE));
        }
    }
}
