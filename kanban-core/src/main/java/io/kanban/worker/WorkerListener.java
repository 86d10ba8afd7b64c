package io.kanban.worker;

import io.kanban.KanbanException;
import java.time.Duration;

/**
 * Hears what a worker does, for metrics, tracing and alerts. Several threads call it at once, and the worker waits for
 * each call, so return quickly. What a listener throws is logged, and changes nothing else.
 */
public interface WorkerListener {
    /** A handler is about to run, on this thread. */
    default void jobStarted(TaskContext job) {}

    /**
     * A handler has returned or thrown. It follows each {@link #jobStarted}, on the same thread and with the same
     * {@code job}, before the outcome is recorded.
     *
     * @param outcome how the run ends, which may be {@code timed_out}, {@code interrupted}, or {@code cancelled} if it
     *     was ended from outside. What the handler threw is its {@link Outcome#cause()}.
     * @param duration the real time that the handler took
     */
    default void jobEnded(TaskContext job, Outcome outcome, Duration duration) {}

    /** The worker cannot use its board, and keeps trying. One problem is reported once, however long it lasts. */
    default void problemBegan(KanbanException problem) {}

    /** The board answers again. */
    default void problemEnded() {}

    /** The worker has stopped for good, without being closed. See {@link Worker#failure()}. */
    default void workerFailed(KanbanException reason) {}
}
