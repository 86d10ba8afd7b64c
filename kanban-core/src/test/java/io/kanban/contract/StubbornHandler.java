package io.kanban.contract;

import static org.awaitility.Awaitility.await;

import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.TaskHandler;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A handler that ignores interrupts, and fails once the test closes it. */
final class StubbornHandler implements TaskHandler, AutoCloseable {
    private final AtomicInteger starts = new AtomicInteger();
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile boolean interrupted;

    @Override
    public Outcome handle(TaskContext job) {
        starts.incrementAndGet();
        while (released.getCount() > 0) {
            try {
                released.await();
            } catch (InterruptedException ignored) {
                interrupted = true;
            }
        }
        return Outcome.failed("late");
    }

    int starts() {
        return starts.get();
    }

    void awaitStart() {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(BoardContract.PATIENCE)
                .until(() -> starts() > 0);
    }

    void awaitInterrupt() {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(BoardContract.PATIENCE)
                .until(() -> interrupted);
    }

    @Override
    public void close() {
        released.countDown();
    }
}
