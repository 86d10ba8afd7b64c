package io.kanban.internal.spi;

import io.kanban.Task;
import io.kanban.internal.process.ProcessIdentity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The dispatcher's side of the board. The dispatcher reports what it saw, and the board decides what that means.
 *
 * <p>A dispatched run holds its task and its slots until {@link #pass} is told of its {@link AttemptEnd}, even if the
 * run was settled earlier by the worker's own report or by a cancel.
 */
public interface Supervision {
    /**
     * In one transaction: records the ends, settles lapsed leases, and claims up to {@code request.slots()} tasks that
     * have a command. Repeating an end is harmless, so a pass whose outcome is unknown can be repeated; its claims then
     * show in {@link #holding}. The end of a run that this board does not have is dropped.
     */
    Pass pass(List<AttemptEnd> ends, DispatchRequest request);

    /** The tasks that a pass would claim now. It changes nothing. */
    List<Task> preview(DispatchRequest request);

    /** Records the process that does each run's work; again for a verification. It skips runs that the board lacks. */
    void started(List<Start> starts);

    /** This host's dispatched runs that still hold their task, oldest first. */
    List<Attempt> holding();

    /** Renews the leases of this host's dispatched runs, and returns when the first of them now ends. */
    Optional<Instant> renewLeases();

    /** What is left for a dispatcher with this filter. It takes no write lock. */
    Outlook outlook(DispatchRequest request);

    /** Records that this host's dispatcher has made a pass, with its problem if it has one. */
    void announce(DispatchRequest capacity, Instant startedAt, @Nullable String problem);

    /** Removes this host's announcement. */
    void withdraw();

    /** The end of a run's log as {@link AttemptEnd#withLogTail} stored it, for other hosts. */
    Optional<String> storedLogTail(long runId);

    /** Whether the run took place on this host, so that its log is in this state directory. */
    boolean ranHere(long runId);

    /** The process that does the work of the run with this id and token. */
    record Start(long runId, String token, ProcessIdentity worker) {}

    /**
     * What a pass did.
     *
     * @param ended the tasks of the ends, as they are now
     * @param claimed the attempts to start
     */
    record Pass(List<Task> ended, List<Attempt> claimed) {}

    /**
     * What lies ahead.
     *
     * @param claimable whether a pass would claim something, or settle a lapsed lease
     * @param nextChange when time alone may make a pass useful: a start time, a back-off, a cool-down or a lease
     * @param pending whether {@code --until-idle} has reason to stay: a task of its own sits out a back-off or a
     *     cool-down, or is ready in an unpaused lane and waits for a slot
     */
    record Outlook(boolean claimable, Optional<Instant> nextChange, boolean pending) {}
}
