package io.kanban.worker;

import io.kanban.Run;
import io.kanban.Task;

/** What a {@link TaskHandler} knows about its task. Only the library implements it. */
public interface TaskContext {
    /** The task, as claimed. */
    Task task();

    /** This attempt. */
    Run run();

    /**
     * Whether the handler should stop: the task was cancelled, its claim was lost, its lease could not be renewed in
     * time, its timeout has passed, or the grace of {@link Worker#close(java.time.Duration)} is over. Except for a late renewal, the handler's thread is interrupted too.
     */
    boolean isCancelled();

    /**
     * Whether the worker is shutting down. A handler that cannot finish soon should save its progress and return
     * {@link Outcome#released()}.
     */
    default boolean isStopping() {
        return false;
    }

    /**
     * Records progress as an event. The text is cut to 4,096 characters, and what is not text is replaced. If the board
     * does not answer within two seconds, the handler goes on and the note is written later; the worker keeps the
     * latest 1,000 such notes.
     *
     * @throws io.kanban.ClaimLostException if the claim no longer holds
     */
    void note(String progress);

    /**
     * Adds a line to this run's log, which {@code kanban logs} and the web board show within about a second. It never
     * waits for the board, and never throws. The text is cut to 8,192 characters, and the board keeps the last 64 KiB.
     */
    default void log(String text) {}

    /** Like {@link #log(String)}, followed by the exception's stack trace. */
    default void log(String text, Throwable cause) {}
}
