package io.kanban.worker;

import io.kanban.ClaimRef;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a handler's work went. Outcomes that ask for the same are equal, whatever their {@linkplain #cause causes}. */
public final class Outcome {
    private static final int MOST_REASON_CHARS = 65_536;
    private static final RunEnd SUCCESS = RunEnd.of(RunOutcome.COMPLETED, null);

    private final RunEnd ending;
    private final @Nullable String result;
    private final List<NewTask> successors;

    /** Whether the handler meant a success, even if its result was refused. */
    private final boolean workDone;

    private final @Nullable Throwable cause;

    private Outcome(RunEnd ending, @Nullable String result, List<NewTask> successors, boolean workDone) {
        this(ending, result, successors, workDone, null);
    }

    private Outcome(
            RunEnd ending,
            @Nullable String result,
            List<NewTask> successors,
            boolean workDone,
            @Nullable Throwable cause) {
        this.cause = cause;
        this.workDone = workDone;
        this.ending = ending;
        this.result = result;
        this.successors = successors;
    }

    /** Success, with no result. */
    public static Outcome done() {
        return of(SUCCESS);
    }

    /**
     * Success, with a result of up to 1 MiB of text. A result that is longer, or holds a NUL or half of a surrogate pair,
     * fails the task permanently with the reason: the work is not repeated, and no child gets a damaged result.
     */
    public static Outcome done(@Nullable String result) {
        try {
            return new Outcome(SUCCESS, result == null ? null : Checks.text("result", result), List.of(), true);
        } catch (InvalidInputException refused) {
            String error = "the work was done, but its " + refused.getMessage() + ". The result: "
                    + Checks.storable(String.valueOf(result), Checks.MAX_LINE_CHARS);
            return new Outcome(RunEnd.permanent(RunOutcome.FAILED, error), null, List.of(), true);
        }
    }

    /** A failed attempt. The task reruns after its back-off if it has attempts left. */
    public static Outcome failed(@Nullable String error) {
        return of(RunEnd.of(RunOutcome.FAILED, error));
    }

    /** A failure that another attempt would not fix. The task fails at once. */
    public static Outcome failedPermanently(@Nullable String error) {
        return of(RunEnd.permanent(RunOutcome.FAILED, error));
    }

    /** Returns the task, using no attempt. */
    public static Outcome released() {
        return of(RunEnd.of(RunOutcome.RELEASED, null));
    }

    /** Returns the task, using no attempt, to run again after the delay. */
    public static Outcome deferred(Duration delay) {
        Required.argument("delay", delay);
        return of(RunEnd.deferred(delay));
    }

    /**
     * Returns the task, using no attempt, to run again when a wait is over that {@link TaskContext#await} found pending in
     * this run. If there were several, the first to end wakes it. If there was none, the attempt fails.
     */
    public static Outcome suspended() {
        return of(RunEnd.of(RunOutcome.SUSPENDED, null));
    }

    /** Hands the task to a person, with the question or the reason. */
    public static Outcome blocked(String reason) {
        Required.argument("reason", reason);
        return of(RunEnd.blocked(Checks.storable(reason, MOST_REASON_CHARS)));
    }

    /** This success, also creating these tasks in the same transaction. If they are refused, the attempt fails. */
    public Outcome withSuccessors(List<NewTask> tasks) {
        Required.argument("tasks", tasks);
        if (!workDone) {
            throw Checks.invalid("only a success can create successors");
        }
        return ending.outcome() == RunOutcome.COMPLETED
                ? new Outcome(ending, result, List.copyOf(tasks), true, cause)
                : this;
    }

    /** This outcome, with the exception behind it. Its stack trace goes into the run's log. */
    public Outcome withCause(Throwable exception) {
        Required.argument("exception", exception);
        return new Outcome(ending, result, successors, workDone, exception);
    }

    /** How the run ends: one of {@link io.kanban.RunOutcomes}. */
    public String kind() {
        return ending.outcome().text();
    }

    /** The result of a success. */
    public Optional<String> result() {
        return Optional.ofNullable(result);
    }

    /** Why the attempt failed, or why the task is blocked. */
    public Optional<String> error() {
        return Optional.ofNullable(ending.error());
    }

    /** Whether it is a failure that ends the task whatever attempts it has left. */
    public boolean isPermanent() {
        return ending.permanent();
    }

    /** How long a deferral lasts. */
    public Optional<Duration> delay() {
        return ending.outcome() == RunOutcome.DEFERRED
                ? Optional.of(Duration.ofMillis(ending.delayMillis()))
                : Optional.empty();
    }

    /** The tasks that a success creates. */
    public List<NewTask> successors() {
        return successors;
    }

    /** The exception that the handler threw, or gave to {@link #withCause}. */
    public Optional<Throwable> cause() {
        return Optional.ofNullable(cause);
    }

    static Outcome of(ClaimReport report, @Nullable Throwable cause) {
        boolean done = report.ending().outcome() == RunOutcome.COMPLETED;
        return new Outcome(report.ending(), report.result(), report.successors(), done, cause);
    }

    private static Outcome of(RunEnd ending) {
        return new Outcome(ending, null, List.of(), ending.outcome() == RunOutcome.COMPLETED);
    }

    ClaimReport toReport(ClaimRef claim) {
        return new ClaimReport(claim, ending, result, successors);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Outcome that
                && ending.equals(that.ending)
                && Objects.equals(result, that.result)
                && successors.equals(that.successors);
    }

    @Override
    public int hashCode() {
        return Objects.hash(ending, result, successors);
    }

    /** The {@link #kind}. */
    @Override
    public String toString() {
        return kind();
    }
}
