package io.kanban.internal.worker;

import io.kanban.KanbanException;
import io.kanban.internal.rules.WorkerSilence;
import io.kanban.internal.spi.WorkerBackend;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps a worker on the board's list, by giving a sign of life at intervals. */
final class Presence {
    /**
     * A call that was under way when the server failed over can wait for its answer longer than the others wait for a
     * sign of life. So the next sign does not queue behind it, but takes another thread and another connection.
     */
    private static final int MOST_CALLS = 3;

    /** The list does not justify a slow shutdown: a row that is left behind goes within a minute. */
    private static final long WITHDRAW_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final WorkerBackend workerBackend;
    private final WorkerSettings settings;
    private final WorkerStatus status;
    private final ThreadFactory threads;
    private final ThreadPoolExecutor calls;
    private volatile @Nullable Sign last;

    /** @param listed false on a board that has no list */
    private record Sign(long sentAt, boolean listed) {
        boolean isOlderThan(long millis) {
            return System.nanoTime() - sentAt >= TimeUnit.MILLISECONDS.toNanos(millis);
        }
    }

    Presence(WorkerBackend workerBackend, WorkerSettings settings, WorkerStatus status, ThreadFactory threads) {
        this.workerBackend = workerBackend;
        this.settings = settings;
        this.status = status;
        this.threads = threads;
        calls = new ThreadPoolExecutor(
                0,
                MOST_CALLS,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                threads,
                new ThreadPoolExecutor.DiscardPolicy());
    }

    void start(ScheduledExecutorService timer) {
        long every = WorkerSilence.SIGN_MILLIS;
        Future<?> unused = timer.scheduleWithFixedDelay(
                () -> calls.execute(this::tryToAnnounce), every, every, TimeUnit.MILLISECONDS);
    }

    /** Call it before a claim. The tasks of a worker that vanished unlisted would wait for their leases. */
    void ensureListed() {
        Sign sign = last;
        if (sign == null || sign.isOlderThan(WorkerSilence.SILENT_MILLIS)) {
            announce();
        }
    }

    /** Whether the others may have given this worker up, and taken its tasks. */
    boolean isOverdue() {
        Sign sign = last;
        return sign != null && sign.listed() && sign.isOlderThan(WorkerSilence.LEAST_MILLIS);
    }

    void withdraw() throws InterruptedException {
        calls.shutdown();
        Sign sign = last;
        if (sign != null && sign.listed()) {
            Thread call = threads.newThread(this::tryToWithdraw);
            call.start();
            TimeUnit.NANOSECONDS.timedJoin(call, WITHDRAW_NANOS);
        }
    }

    void stop() {
        calls.shutdown();
    }

    private void announce() {
        long sentAt = System.nanoTime();
        Sign sign = new Sign(sentAt, workerBackend.announce(settings.request(), settings.concurrency()));
        synchronized (this) {
            Sign before = last;
            last = before == null || sentAt - before.sentAt() > 0 ? sign : before;
        }
    }

    private void tryToAnnounce() {
        try {
            announce();
        } catch (RuntimeException problem) {
            try {
                status.outlast(problem);
            } catch (KanbanException over) {
                // The board has ended, which the claim loop finds out and reports.
            }
        }
    }

    private void tryToWithdraw() {
        try {
            // A sign of life that is still under way would list the worker again.
            if (calls.awaitTermination(WITHDRAW_NANOS, TimeUnit.NANOSECONDS)) {
                workerBackend.withdraw();
            }
        } catch (InterruptedException | RuntimeException failed) {
            WorkerThreads.LOG.debug("The closed worker stays listed for a minute", failed);
        }
    }
}
