package io.kanban.worker;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.KanbanException;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.worker.ReadyRunner;
import io.kanban.internal.worker.WorkerSettings;
import io.kanban.internal.worker.WorkerThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Claims tasks that have no command, and runs a handler on each. It renews their leases in the background, outlasts a
 * busy or absent board, and keeps the JVM alive until it is closed. A task and its slots are held until its handler has
 * returned, also after a timeout, a cancel or a forced move. If the JVM dies, the next claim on this machine
 * frees its tasks without waiting for their leases, and other machines do so within about a minute.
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

    /** Builds and starts a {@link Worker}, or runs its handlers on the calling thread. */
    public static final class Builder {
        private final Board board;
        private final ClaimRequest.Builder request = ClaimRequest.builder();
        private final Map<String, TaskHandler> typed = new LinkedHashMap<>();
        private final List<WorkerListener> listeners = new ArrayList<>();
        private @Nullable TaskHandler untyped;
        private @Nullable ThreadFactory handlerThreads;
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
         * Runs the tasks of this type. A worker claims no task of a type that it has no handler for, so a new type can
         * be enqueued while older workers still run.
         *
         * @throws io.kanban.InvalidInputException if a type of that name has a handler already
         */
        public <T> Builder handle(JobType<T> type, JobHandler<? super T> handler) {
            Required.argument("type", type);
            Required.argument("handler", handler);
            if (typed.containsKey(type.name())) {
                throw Checks.invalid("type " + type.name() + " has a handler already");
            }
            request.type(type.name());
            typed.put(type.name(), HandlersByType.decoding(type, handler));
            return this;
        }

        /** Runs the tasks that have no type. It replaces an earlier handler of those. */
        public Builder handle(TaskHandler handler) {
            Required.argument("handler", handler);
            untyped = handler;
            return this;
        }

        /** Adds a listener. */
        public Builder listener(WorkerListener listener) {
            Required.argument("listener", listener);
            listeners.add(listener);
            return this;
        }

        /**
         * Makes the handlers' threads, one for each unit of {@link #concurrency}, when the worker starts. On Java 21,
         * {@code Thread.ofVirtual().factory()} lets thousands of handlers wait at once.
         */
        public Builder threadFactory(ThreadFactory factory) {
            Required.argument("factory", factory);
            handlerThreads = factory;
            return this;
        }

        /**
         * Starts the worker's threads. It does not wait for the board.
         *
         * @throws KanbanException if the board has been closed, or no handler was given
         */
        public Worker start() {
            WorkerThreads threads = new WorkerThreads(openBoard(), settings());
            threads.start();
            return new Worker(threads);
        }

        /** Short for {@code handle(handler).start()}. */
        public Worker start(TaskHandler handler) {
            return handle(handler).start();
        }

        /**
         * Runs what is due, one task at a time on this thread, until nothing is. That includes the tasks which these
         * runs create or make ready, and those of due schedules. Start times, back-offs, waits and timeouts follow the
         * board's clock, and it never waits for them. It can be called again. An interrupt ends it after the current run.
         *
         * @return how many runs there were
         * @throws KanbanException if the board fails, which it does not wait out, or no handler was given
         */
        public int runReady() {
            return new ReadyRunner(openBoard(), settings()).runReady();
        }

        /**
         * Lets this much time pass on the board's clock, without waiting. It stops the clock at each moment when something
         * becomes due, and calls {@link #runReady()} there, and at the start and the end.
         *
         * @param clock the clock that the board was opened with
         * @return how many runs there were
         */
        public int runFor(Duration span, ManualClock clock) {
            Required.argument("span", span);
            Required.argument("clock", clock);
            return new ReadyRunner(openBoard(), settings()).runFor(Checks.notNegative("span", span), clock);
        }

        private BoardInternals openBoard() {
            BoardInternals internals = BoardInternals.of(board);
            internals.requireOpen();
            return internals;
        }

        private WorkerSettings settings() {
            if (typed.isEmpty() && untyped == null) {
                throw Checks.invalid("the worker has no handler: call handle(...) first");
            }
            TaskHandler handler = new HandlersByType(typed, untyped);
            WorkerListener listener = new Listeners(listeners);
            return new WorkerSettings(
                    request.pid(ProcessHandle.current().pid()).build(),
                    untyped != null,
                    concurrency,
                    prefetch,
                    handlerThreads,
                    (job, host) -> new HandlerCall(job, host, handler, listener),
                    listener);
        }
    }
}
