package io.kanban;

import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Taking tasks and reporting on them. Each claim first ends any runs whose leases have lapsed. A report with an
 * outdated token throws {@link ClaimLostException}.
 */
public interface Claims {
    /**
     * Claims the ready task with the highest priority that has no command. Empty if none appears within the request's
     * wait.
     */
    Optional<Claim> claim(ClaimRequest request);

    /** Claims up to {@code most} tasks in one transaction. It waits only while there is none. */
    List<Claim> claimMany(ClaimRequest request, int most);

    /**
     * Claims this task, whether or not it has a command.
     *
     * @throws ConflictException if it cannot be claimed, also after the request's wait; the message says why
     */
    Claim claimTask(long taskId, ClaimRequest request);

    /** Renews the lease for the same length as last time, but not beyond the task's timeout. */
    Run heartbeat(ClaimRef claim);

    /**
     * Renews the lease. A {@code note} is recorded as an event. A {@code lease} sets the length of this and later
     * renewals, unless the run is a dispatcher's, which renews the lease itself.
     */
    Run heartbeat(ClaimRef claim, @Nullable Duration lease, @Nullable String note);

    /** Records a success with a result. Repeating it with the same token is harmless. */
    Task complete(ClaimRef claim, @Nullable String result);

    /** Records a success, and creates its successors in the same transaction. */
    Task complete(Completion completion);

    /**
     * Records a success inside your own transaction, on a board in the same PostgreSQL database, so that your writes and
     * the result commit together or not at all. Call it last: the task stays locked until the transaction ends.
     *
     * @throws ClaimLostException if the claim no longer holds; roll back, because somebody else may be doing the work
     */
    void completeWithin(Connection connection, ClaimRef claim, @Nullable String result);

    /** Records all of the successes, or none. */
    List<Task> completeAll(List<Completion> completions);

    /** Records a success and claims the next task in one transaction. It does not wait. */
    Optional<Claim> completeAndClaim(Completion completion, ClaimRequest next);

    /** Records a failed attempt. The task reruns after its back-off if it has attempts left. */
    Task fail(ClaimRef claim, @Nullable String error);

    /** Fails the task at once, whatever attempts it has left. */
    Task failPermanently(ClaimRef claim, @Nullable String error);

    /** Returns the task without using an attempt. */
    Task release(ClaimRef claim);

    /** Returns the task without using an attempt, to run again after the delay. */
    Task defer(ClaimRef claim, Duration delay);

    /**
     * Like {@link #defer}, and also pauses the task's lane for that long, as when a service answers "too many
     * requests". A longer pause stays as it is.
     */
    Task deferLane(ClaimRef claim, Duration delay);

    /** Hands the task to a person, with the question or the reason. */
    Task block(ClaimRef claim, String reason);

    /**
     * Creates a subtask of the claimed task, which can start at once. It takes the task's batch, labels, priority,
     * variables and directory, unless it sets its own. It is recognised by its key, which need be unique only within the
     * task, or else by its definition, so a later run gets the same subtask back.
     */
    CreatedTask spawn(ClaimRef claim, NewTask subtask);

    /** Spawns all of the subtasks or none. They may name each other's keys as parents, in any order. */
    List<CreatedTask> spawnAll(ClaimRef claim, List<NewTask> subtasks);

    /**
     * Answers a wait, or suspends the task. If the answer {@linkplain WaitAnswer#isPending is pending}, the claim has
     * ended, no attempt was used, and the task becomes ready when the wait is over.
     */
    WaitAnswer await(ClaimRef claim, Wait wait);

    /**
     * Runs the body and stores its text, or returns the text that an earlier run stored. A body that throws stores
     * nothing. No lock is held while it runs.
     *
     * @throws ConflictException if this run has had a step of this name already
     */
    <E extends Exception> String step(ClaimRef claim, String name, StepBody<E> body) throws E;

    /** Replaces the task's progress. The note is cut to 1,024 characters. */
    void progress(ClaimRef claim, long done, @Nullable Long total, @Nullable String note);
}
