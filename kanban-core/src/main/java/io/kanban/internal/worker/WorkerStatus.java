package io.kanban.internal.worker;

import io.kanban.KanbanException;
import io.kanban.worker.WorkerListener;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of a worker that callers can read or wait for: whether it is idle, its current problem, and whether it has
 * stopped.
 */
final class WorkerStatus {
    private static final long WARN_NANOS = TimeUnit.MINUTES.toNanos(1);

    /**
     * The errors after which this board can never be used through this handle again. Anything else may pass: a login, a
     * password, a permission, a certificate and a read-only server can all be mended while the worker waits.
     */
    private static final Set<String> FINAL =
            Set.of("closed", "board_removed", "no_board", "board_replaced", "not_a_board", "format_too_new");

    /** Keeps the listener's calls in the order of the changes. Whoever reads the state does not wait for it. */
    private final Object telling = new Object();

    private final WorkerListener listener;
    private volatile @Nullable KanbanException failure;
    private boolean failed;
    private boolean thrown;
    private boolean ended;
    private volatile long idleQuestions;
    private long idleAnswers;
    private long warnedAt = System.nanoTime() - WARN_NANOS;

    WorkerStatus(WorkerListener listener) {
        this.listener = listener;
    }

    /** Keeps an error that may pass, and throws any other. */
    void outlast(Throwable problem) {
        KanbanException error = asKanbanException(problem);
        if (FINAL.contains(error.code())) {
            throw error;
        }
        synchronized (telling) {
            if (keep(error)) {
                listener.problemBegan(error);
            }
        }
    }

    /** Returns whether the problem is a new one. */
    private synchronized boolean keep(KanbanException error) {
        if (failed || ended) {
            return false;
        }
        KanbanException before = failure;
        failure = error;
        if (System.nanoTime() - warnedAt >= WARN_NANOS) {
            warnedAt = System.nanoTime();
            WorkerThreads.LOG.warn("The worker keeps its outcomes and will try again: {}", error.getMessage());
        }
        return before == null || !before.code().equals(error.code());
    }

    /** The board has answered, so whatever the worker was outlasting has passed. */
    void reachedBoard() {
        if (failure != null) {
            synchronized (telling) {
                if (forgetProblem()) {
                    listener.problemEnded();
                }
            }
        }
    }

    /** Whether this thread is inside a call to the listener. */
    boolean isTelling() {
        return Thread.holdsLock(telling);
    }

    private synchronized boolean forgetProblem() {
        boolean passed = failure != null && !failed;
        failure = failed ? failure : null;
        return passed;
    }

    /** The worker has stopped for good. Only the first reason counts, and is returned. */
    synchronized Optional<KanbanException> fail(Throwable reason) {
        if (failed || ended) {
            return Optional.empty();
        }
        failed = true;
        failure = asKanbanException(reason);
        WorkerThreads.LOG.error("The worker has stopped: {}", reason.toString());
        return Optional.of(failure);
    }

    synchronized void end() {
        ended = true;
        failure = failed ? failure : null;
        notifyAll();
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    Optional<KanbanException> failure() {
        return Optional.ofNullable(failure);
    }

    /** Once only, because try-with-resources cannot add an exception to itself as suppressed. */
    synchronized void throwFailureOnce() {
        if (failed && !thrown && failure != null) {
            thrown = true;
            throw failure;
        }
    }

    /** Numbers a caller's question, so that only a look at the board that began after it can answer it. */
    synchronized long askIdle() {
        idleQuestions = idleQuestions + 1;
        return idleQuestions;
    }

    long lastIdleQuestion() {
        return idleQuestions;
    }

    synchronized void answerIdle(long question) {
        idleAnswers = question;
        notifyAll();
    }

    synchronized boolean isIdle(long question) {
        return idleAnswers >= question;
    }

    /** Makes {@link #await} test its condition again. */
    synchronized void changed() {
        notifyAll();
    }

    /** Waits until the condition holds, the worker has ended, or the time is up. */
    synchronized void await(BooleanSupplier condition, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        for (long left = nanos; !ended && !condition.getAsBoolean() && left > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
            left = nanos - (System.nanoTime() - start);
        }
    }

    private static KanbanException asKanbanException(Throwable problem) {
        return problem instanceof KanbanException known
                ? known
                : new KanbanException("internal", "the worker met " + problem, null, problem);
    }
}
