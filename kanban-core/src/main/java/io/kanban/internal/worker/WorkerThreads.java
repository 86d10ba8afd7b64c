package io.kanban.internal.worker;

import io.kanban.KanbanException;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Deliveries;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops a worker's threads: the handlers, the claim loop and its listener, the renewer, the ticker, the sender of webhooks and a timer. */
public final class WorkerThreads implements JobHost {
    /** Named after the public class, which is what users configure. */
    static final Logger LOG = LoggerFactory.getLogger("io.kanban.worker.Worker");

    /** How long an interrupted handler has to return before its run is settled without it. */
    private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(2);

    /** How long a timed close then waits for the board to record that. */
    private static final Duration FOR_RECORDING = Duration.ofSeconds(3);

    private final BoardInternals board;
    private final WorkerSettings settings;
    private final JobQueue queue;
    private final NoteQueue notes;
    private final Presence presence;
    private final WorkerStatus status;

    /** It never calls the board, so timeouts are kept however busy that is. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, task -> thread("kanban-worker-timer", true, task), new ThreadPoolExecutor.DiscardPolicy());

    private final Thread listener;
    private final Thread renewer;
    private final Thread ticker;
    private final Thread webhooks;
    private final Thread claimer;
    private final List<Thread> handlers = new ArrayList<>();
    private volatile boolean abandoned;

    private interface Loop {
        void run() throws InterruptedException;
    }

    public WorkerThreads(BoardInternals board, WorkerSettings settings) {
        this.board = board;
        this.settings = settings;
        status = new WorkerStatus(settings.listener());
        queue = new JobQueue(settings.concurrency(), settings.prefetch());
        notes = new NoteQueue(queue::nudge);
        timer.setRemoveOnCancelPolicy(true);
        WorkerBackend backend = settings.newBackend(board);
        presence = new Presence(backend, settings, status, call -> thread("kanban-worker-presence", true, call));
        ClaimLoop claimLoop = new ClaimLoop(board, backend, settings.request(), queue, notes, status, presence);
        LeaseRenewer leases = new LeaseRenewer(board, backend, queue, status);
        listener = thread("kanban-worker-listener", true, claimLoop::listen);
        renewer = thread("kanban-worker-leases", true, () -> endAfter(leases::run));
        ticker = thread(
                "kanban-worker-ticker", true, () -> keepUp(() -> board.ticker().tickWhile(this::isRunning)));
        Deliveries deliveries = board.deliveries();
        webhooks = thread("kanban-worker-webhooks", true, () -> keepUp(() -> deliveries.sendWhile(this::isRunning)));
        claimer = thread("kanban-worker", false, () -> endAfter(claimLoop::run));
        JobRunner runner = new JobRunner(settings.calls(), this, this::watch);
        for (int i = 1; i <= settings.concurrency(); i++) {
            handlers.add(handlerThread(i, () -> work(runner)));
        }
    }

    public void start() {
        try {
            handlers.forEach(Thread::start);
            listener.start();
            renewer.start();
            ticker.start();
            webhooks.start();
            presence.start(timer);
            claimer.start();
        } catch (OutOfMemoryError | RuntimeException noThread) {
            end(); // Nobody gets a worker to close, so the threads that did start would keep the JVM alive.
            throw noThread;
        }
    }

    @Override
    public BoardInternals board() {
        return board;
    }

    @Override
    public boolean isRunning() {
        return !queue.isClosing();
    }

    public Optional<KanbanException> failure() {
        return status.failure();
    }

    @Override
    public boolean isCutOff() {
        return presence.isOverdue();
    }

    @Override
    public void note(Job job, String text) {
        notes.add(job, text);
    }

    public boolean awaitIdle(long nanos) {
        long question = status.askIdle();
        queue.nudge();
        try {
            status.await(() -> status.isIdle(question), nanos);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
        status.throwFailureOnce();
        return status.isIdle(question);
    }

    /** Waits without limit for the handlers and their outcomes. */
    public void close() {
        queue.close();
        if (!isOwnThread()) {
            join(Long.MAX_VALUE);
            status.throwFailureOnce();
        }
    }

    /** Returns whether every handler has returned and every outcome is recorded. */
    public boolean close(Duration grace) {
        queue.close();
        Duration untilAbandoned = grace.plus(AFTER_INTERRUPT);
        Future<?> unused =
                timer.schedule(() -> queue.stopRunning(Job.INTERRUPTED), grace.toNanos(), TimeUnit.NANOSECONDS);
        unused = timer.schedule(this::abandon, untilAbandoned.toNanos(), TimeUnit.NANOSECONDS);
        if (isOwnThread()) {
            return false;
        }
        Interrupts.deferredDuring(untilAbandoned.plus(FOR_RECORDING).toNanos(), left -> {
            status.await(() -> abandoned && queue.allRecorded(), left);
            return true;
        });
        boolean ended = status.hasEnded() && join(AFTER_INTERRUPT.toNanos());
        status.throwFailureOnce();
        return ended;
    }

    private void abandon() {
        queue.abandonRunning();
        abandoned = true;
    }

    /** A handler or a listener that closes the worker must not wait for it: the worker waits for them. */
    private boolean isOwnThread() {
        Thread current = Thread.currentThread();
        return handlers.contains(current) || current.equals(claimer) || current.equals(renewer) || status.isTelling();
    }

    private Runnable watch(Job job, Duration timeout) {
        Future<?> alarm = timer.schedule(() -> job.timeOut(timeout), timeout.toNanos(), TimeUnit.NANOSECONDS);
        return () -> alarm.cancel(false);
    }

    private void work(JobRunner runner) {
        try {
            for (Job job = queue.take(); job != null; job = queue.take()) {
                queue.finish(job, runner.run(job));
            }
        } catch (RuntimeException | Error fatal) {
            fail(fatal); // Otherwise the lease of a job that nobody runs would be renewed for ever.
        }
    }

    /** Serves schedules or hooks until the worker is closed, whether or not a handler is free. */
    private void keepUp(Loop loop) {
        try {
            while (isRunning()) {
                try {
                    loop.run();
                } catch (RuntimeException | OutOfMemoryError problem) {
                    status.outlast(problem);
                    TimeUnit.SECONDS.sleep(1);
                }
            }
        } catch (InterruptedException | KanbanException over) {
            // The worker has ended, or the board has, which the claim loop finds out and reports.
        }
    }

    /** The worker cannot go on without either of its loops. */
    private void endAfter(Loop loop) {
        try {
            loop.run();
            end();
        } catch (InterruptedException interrupted) {
            fail(new KanbanException("interrupted", "the worker's thread was interrupted", null, interrupted));
        } catch (RuntimeException | Error fatal) {
            fail(fatal);
        }
    }

    private void fail(Throwable reason) {
        // Whoever sees the failure must find the worker stopped, and a closed loop must not end as if all were well.
        Optional<KanbanException> first;
        synchronized (status) {
            queue.close();
            first = status.fail(reason);
        }
        first.ifPresent(settings.listener()::workerFailed);
        end();
    }

    private void end() {
        queue.close();
        queue.stopRunning(Job.INTERRUPTED);
        status.end();
        timer.shutdownNow();
        presence.stop();
        List.of(listener, renewer, ticker, webhooks, claimer).forEach(Thread::interrupt);
    }

    private boolean join(long nanos) {
        List<Thread> threads = new ArrayList<>(handlers);
        threads.add(claimer);
        threads.add(ticker);
        threads.add(webhooks);
        long start = System.nanoTime();
        for (Thread thread : threads) {
            Interrupts.deferredDuring(nanos - (System.nanoTime() - start), left -> {
                TimeUnit.NANOSECONDS.timedJoin(thread, left);
                return true;
            });
        }
        return threads.stream().noneMatch(Thread::isAlive);
    }

    private Thread handlerThread(int number, Runnable body) {
        ThreadFactory factory = settings.handlerThreads();
        Thread thread = factory == null ? thread("kanban-handler-" + number, false, body) : factory.newThread(body);
        if (thread == null) {
            throw Checks.invalid(
                    "the thread factory refused to make thread " + number + " of " + settings.concurrency());
        }
        return thread;
    }

    private static Thread thread(String name, boolean daemon, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(daemon);
        return thread;
    }
}
