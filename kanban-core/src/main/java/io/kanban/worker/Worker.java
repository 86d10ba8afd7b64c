package io.kanban.worker;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Claims tasks that have no command, and runs a handler on each. It renews their leases in the background, outlasts a
 * busy or absent board, and keeps the JVM alive until it is closed. If the JVM dies, the next claim on this machine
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
    private final Desk desk;
    private final List<Thread> threads = new ArrayList<>();

    private Worker(Builder settings, TaskHandler handler) {
        desk = new Desk(settings.concurrency, settings.prefetch);
        ClaimRequest request =
                settings.request.pid(ProcessHandle.current().pid()).build();
        Clerk clerk = new Clerk(settings.board, request, desk);
        Thread listener = new Thread(clerk::listen, "kanban-worker-listener");
        listener.setDaemon(true);
        threads.add(new Thread(() -> clerk.run(listener), "kanban-worker"));
        for (int i = 1; i <= settings.concurrency; i++) {
            threads.add(new Thread(() -> work(handler), "kanban-handler-" + i));
        }
        listener.start();
        for (Thread thread : threads) {
            thread.setDaemon(false);
            thread.start();
        }
    }

    /** Starts to describe a worker. Close the worker before the board. */
    public static Builder on(Board board) {
        return new Builder(board);
    }

    /**
     * Waits until this worker holds no task and there is none for it. It sits through back-offs and full lanes, and
     * ignores future start times, paused lanes and tasks that wait for others' work. An interrupt ends the wait, and
     * stays set.
     *
     * @throws io.kanban.KanbanException if the worker has stopped because the board can no longer be used
     */
    public void awaitIdle() {
        desk.awaitIdle(Long.MAX_VALUE);
    }

    /** Like {@link #awaitIdle()}, but returns false if the time runs out first. */
    public boolean awaitIdle(Duration timeout) {
        return desk.awaitIdle(Checks.notNegative("timeout", timeout).toNanos());
    }

    /**
     * Claims nothing more, returns the tasks that have not started, and waits for the running handlers and for their
     * outcomes to be recorded. Called by a handler, it does not wait.
     *
     * @throws io.kanban.KanbanException if outcomes could not be recorded; those tasks run again
     */
    @Override
    public void close() {
        desk.close();
        if (threads.contains(Thread.currentThread())) {
            return;
        }
        boolean interrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException deferred) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        desk.throwFailureOnce();
    }

    private void work(TaskHandler handler) {
        for (Job job = desk.take(); job != null; job = desk.take()) {
            desk.finish(job, job.run(handler));
        }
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

        /** How long the board waits for a worker that has fallen silent; by default the lane's lease, else 15 minutes. */
        public Builder lease(Duration lease) {
            request.lease(lease);
            return this;
        }

        /** The name to record on each run. */
        public Builder name(String name) {
            request.worker(name);
            return this;
        }

        /** Starts the worker's threads. */
        public Worker start(TaskHandler handler) {
            return new Worker(this, Objects.requireNonNull(handler, "handler"));
        }
    }
}
