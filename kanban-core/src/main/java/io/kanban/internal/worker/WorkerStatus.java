package io.kanban.internal.worker;

import io.kanban.KanbanException;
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

    private volatile @Nullable KanbanException failure;
    private boolean failed;
    private boolean thrown;
    private boolean ended;
    private volatile long idleQuestions;
    private long idleAnswers;
    private long warnedAt = System.nanoTime() - WARN_NANOS;

    /** Keeps an error that may pass, and throws any other. */
    synchronized void outlast(Throwable problem) {
        KanbanException error = asKanbanException(problem);
        if (FINAL.contains(error.code())) {
            throw error;
        }
        if (!failed) {
            failure = error;
        }
        if (System.nanoTime() - warnedAt >= WARN_NANOS) {
            warnedAt = System.nanoTime();
            WorkerThreads.LOG.warn("The worker keeps its outcomes and will try again: {}", error.getMessage());
        }
    }

    /** The board has answered, so whatever the worker was outlasting has passed. */
    void reachedBoard() {
        if (failure != null) {
            synchronized (this) {
                failure = failed ? failure : null;
            }
        }
    }

    /** The worker has stopped for good. Only the first reason counts. */
    synchronized void fail(Throwable reason) {
        if (!failed && !ended) {
            failed = true;
            failure = asKanbanException(reason);
            WorkerThreads.LOG.error("The worker has stopped: {}", reason.toString());
        }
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
