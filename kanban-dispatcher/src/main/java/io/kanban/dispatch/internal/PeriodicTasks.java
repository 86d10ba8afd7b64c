package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs periodic actions on one thread, one at a time. An action that fails is logged and stays scheduled. */
final class PeriodicTasks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTasks.class);

    private final ScheduledExecutorService thread;

    interface Action {
        void run() throws IOException, InterruptedException;
    }

    PeriodicTasks(String name) {
        thread = Executors.newSingleThreadScheduledExecutor(Threads.named(name));
    }

    /**
     * Runs an action after {@code first}, and again {@code interval} after each run ends. {@code what} completes the
     * log message "cannot ...".
     */
    void every(Duration first, Duration interval, String what, Action action) {
        ProblemLog problems = new ProblemLog(LOG);
        Runnable guarded = () -> {
            try {
                action.run();
                problems.clear("can " + what + " again");
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            } catch (IOException | RuntimeException failed) {
                if (!thread.isShutdown()) {
                    problems.raise("cannot " + what + ": " + ProblemLog.describe(failed));
                }
            }
        };
        Future<?> unused =
                thread.scheduleWithFixedDelay(guarded, first.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Interrupts the action that is running, and waits briefly for it. */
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
