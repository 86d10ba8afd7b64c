package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.dispatch.internal.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Periodic work on a thread of its own, one chore at a time. A chore that fails is logged, and runs again. */
final class PeriodicTasks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTasks.class);

    private final ScheduledExecutorService thread;

    interface Chore {
        void run() throws IOException, InterruptedException;
    }

    PeriodicTasks(String name) {
        thread = Executors.newSingleThreadScheduledExecutor(Threads.named(name));
    }

    /** Runs a chore after {@code first}, and then {@code interval} after each end. {@code what} follows "cannot". */
    void every(Duration first, Duration interval, String what, Chore chore) {
        ProblemLog complaints = new ProblemLog(LOG);
        Runnable guarded = () -> {
            try {
                chore.run();
                complaints.clear("can " + what + " again");
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            } catch (IOException | RuntimeException failed) {
                if (!thread.isShutdown()) {
                    complaints.raise("cannot " + what + ": " + ProblemLog.describe(failed));
                }
            }
        };
        Future<?> unused =
                thread.scheduleWithFixedDelay(guarded, first.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Interrupts the chore that is running, and waits briefly for it. */
    @Override
    public void close() {
        thread.shutdownNow();
        try {
            thread.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
