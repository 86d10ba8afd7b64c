package io.kanban.worker;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.KanbanException;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.worker.WorkerThreads;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Claims tasks that have no command, and runs a handler on each. It renews their leases in the background, outlasts a
 * busy or absent board, and keeps the JVM alive until it is closed. A task and its slots are held until its handler has
 * returned, also after a timeout, a cancel or a forced move. If the JVM dies, the next claim on this machine
 * frees its tasks without waiting for their leases.
 *
 * <pre>{@code
 * try (Worker worker = Worker.on(board).lane("images").concurrency(8)
 *         .start(job -> Outcome.done(resize(job.task().payload().orElseThrow())))) {
 *     worker.awaitIdle();
 * }
 * }</pre>
 */
public final class Worker implements AutoCloseable {
    private final WorkerThreads threads;

    private Worker(WorkerThreads threads) {
        this.threads = threads;
    }

    /** Starts to describe a worker. Close the worker before the board. */
    public static Builder on(Board board) {
        Required.argument("board", board);
        return new Builder(board);
    }

    /**
     * Waits until this worker has no task and none is left for it to claim. It waits for tasks that are backing off or
     * whose lane is full, but not for future start times, paused lanes, or tasks that depend on other workers. An
     * interrupt ends the wait, and the thread stays interrupted.
     *
     * @throws KanbanException if the worker has stopped because the board can no longer be used
     */
    public void awaitIdle() {
        threads.awaitIdle(Long.MAX_VALUE);
    }

    /** Like {@link #awaitIdle()}, but returns false if the time runs out first. */
    public boolean awaitIdle(Duration timeout) {
        Required.argument("timeout", timeout);
        return threads.awaitIdle(Checks.notNegative("timeout", timeout).toNanos());
    }

    /** Whether the worker still takes tasks, or will once the board is back. False once it is closed or has failed. */
    public boolean isRunning() {
        return threads.isRunning();
    }

    /**
     * Why the worker cannot use its board. While the worker {@linkplain #isRunning() is running}, this is a temporary
     * problem, and the result is empty again once it has passed. Otherwise it is why the worker stopped: its board was
     * closed, removed, replaced, or upgraded by a later release.
     */
    public Optional<KanbanException> failure() {
        return threads.failure();
    }

    /**
     * Claims nothing more, returns the tasks that have not started, and waits for the running handlers and for their
     * outcomes to be recorded. Handlers see {@link TaskContext#isStopping()}. Called by a handler, it does not wait.
     *
     * @throws KanbanException if outcomes could not be recorded; those tasks run again
     */
    @Override
    public void close() {
        threads.close();
    }

    /**
     * Like {@link #close()}, but interrupts the handlers that still run after the grace, and returns at most five seconds
     * after that. Their runs end as {@code interrupted}, which uses no attempt; a task that allows only one attempt is
     * blocked, for a person to decide. A handler that ignores the interrupt keeps its task, its slots and the JVM until it
     * returns.
     *
     * @return whether every handler has returned and every outcome is recorded; if not, {@link #close()} waits for that
     * @throws KanbanException if outcomes could not be recorded; those tasks run again
     */
    public boolean close(Duration grace) {
        Required.argument("grace", grace);
        return threads.close(Checks.notNegative("grace", grace));
    }

    /** Builds and starts a {@link Worker}. */
    public static final class Builder {
        private final Board board;
        private final ClaimRequest.Builder request = ClaimRequest.builder();
        private int concurrency = 1;
        private int prefetch;

        private Builder(Board board) {
            this.board = board;
        }

        /** Adds a lane to take from. With none, every lane is used. */
        public Builder lane(String lane) {
            Required.argument("lane", lane);
            request.lane(lane);
            return this;
        }

        /** How many handlers run at once, each on its own thread; by default one. */
        public Builder concurrency(int threads) {
            concurrency = (int) Checks.atLeast("concurrency", threads, 1);
            return this;
        }

        /**
         * How many tasks to claim ahead of their turn; by default none. A few hundred make short tasks many times
         * faster. Prefetched tasks read as running and count against limits; if the JVM dies, they lose no attempt.
         */
        public Builder prefetch(int tasks) {
            prefetch = (int) Checks.atLeast("prefetch", tasks, 0);
            return this;
        }

        /** How long a claim lasts if this worker stops renewing it; by default the lane's lease, else 15 minutes. */
        public Builder lease(Duration lease) {
            Required.argument("lease", lease);
            request.lease(lease);
            return this;
        }

        /** The name to record on each run. */
        public Builder name(String name) {
            Required.argument("name", name);
            request.worker(name);
            return this;
        }

        /**
         * Starts the worker's threads. It does not wait for the board.
         *
         * @throws KanbanException if the board has been closed
         */
        public Worker start(TaskHandler handler) {
            Required.argument("handler", handler);
            BoardInternals internals = BoardInternals.of(board);
            internals.requireOpen();
            WorkerThreads threads = new WorkerThreads(
                    internals,
                    request.pid(ProcessHandle.current().pid()).build(),
                    concurrency,
                    prefetch,
                    (job, worker) -> Objects.requireNonNull(
                                    handler.handle(new JobContext(job, worker)), "the handler returned null")
                            .toReport(job.claim().ref()));
            threads.start();
            return new Worker(threads);
        }
    }
}
