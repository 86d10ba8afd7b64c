package io.kanban.worker;

import io.kanban.Claims;
import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link TaskHandler} knows about its task. Only the library implements it. */
public interface TaskContext {
    /** The task, as claimed. */
    Task task();

    /** This attempt. */
    Run run();

    /**
     * Whether the handler should stop: the task was cancelled, its claim was lost, the board has been out of reach so long that another worker may take the task,
     * its timeout has passed, or the grace of {@link Worker#close(java.time.Duration)} is over. Unless the board was only out of reach, the handler's thread is interrupted too.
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

    /**
     * Runs the body and stores its text, or returns the text that an earlier run of this task stored. A body that throws
     * stores nothing. Steps are replayed until the task succeeds, or is retried {@linkplain io.kanban.RetryOptions#fresh afresh}.
     *
     * @throws ConflictException if this run has had a step of this name already, or the claim no longer holds
     */
    <E extends Exception> String step(String name, StepBody<E> body) throws E;

    /** Creates a subtask, or returns the one that an earlier run created. See {@link Claims#spawn}. */
    CreatedTask spawn(NewTask subtask);

    /** Spawns all of the subtasks or none, in one transaction. They may name each other's keys as parents. */
    List<CreatedTask> spawnAll(List<NewTask> subtasks);

    /**
     * Says how a wait stands, without blocking. If the answer is pending, return {@link Outcome#suspended()}. The handler
     * is called again from its start when the wait is over, and then gets the answer here.
     *
     * <pre>{@code
     * if (job.await(Wait.forSignal("shipped")).isPending()) {
     *     return Outcome.suspended();
     * }
     * }</pre>
     */
    WaitAnswer await(Wait wait);

    /** The task's parents with their results, and the subtasks that count as its parents. See {@link Tasks#parents}. */
    Stream<Task> parents();

    /** The task's subtasks with their results, by rising id. */
    Stream<Task> subtasks();

    /** Like {@link #progress(long, long, String)}, with no note. */
    void progress(long done, long total);

    /**
     * Replaces the task's progress. It never throws, and is cheap enough for a tight loop: the latest value is stored four
     * times a second at most, and when the handler returns.
     *
     * @param total negative if it is not known
     */
    void progress(long done, long total, @Nullable String note);

    /**
     * Completes the task inside the handler's own transaction, so that its writes and the result commit together or not
     * at all. Call it just before the commit, and then return the outcome. Once the transaction has committed, the task
     * is done whatever happens next. See {@link io.kanban.Claims#completeWithin}.
     *
     * @throws io.kanban.ClaimLostException if the claim no longer holds; the transaction must then be rolled back
     */
    Outcome completeWithin(Connection connection, @Nullable String result);
}
