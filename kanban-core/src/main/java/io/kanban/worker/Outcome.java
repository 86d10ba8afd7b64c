package io.kanban.worker;

import io.kanban.ClaimRef;
import io.kanban.NewTask;
import io.kanban.internal.model.Ending;
import io.kanban.internal.model.Report;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a {@link TaskHandler}'s work went. */
public final class Outcome {
    private static final Ending SUCCESS = Ending.of(RunOutcome.COMPLETED, null);

    private final Ending ending;
    private final @Nullable String result;
    private final List<NewTask> successors;

    private Outcome(Ending ending, @Nullable String result, List<NewTask> successors) {
        this.ending = ending;
        this.result = result;
        this.successors = successors;
    }

    /** Success, with no result. */
    public static Outcome done() {
        return of(SUCCESS);
    }

    /** Success, with a result of up to 1 MiB. */
    public static Outcome done(@Nullable String result) {
        return new Outcome(SUCCESS, result == null ? null : Checks.text("result", result), List.of());
    }

    /** A failed attempt. The task reruns after its back-off if it has attempts left. */
    public static Outcome failed(String error) {
        return of(Ending.of(RunOutcome.FAILED, error));
    }

    /** A failure that another attempt would not mend. */
    public static Outcome failedPermanently(String error) {
        return of(Ending.permanent(RunOutcome.FAILED, error));
    }

    /** Returns the task, using no attempt. */
    public static Outcome released() {
        return of(Ending.of(RunOutcome.RELEASED, null));
    }

    /** Returns the task, using no attempt, to run again after the delay. */
    public static Outcome deferred(Duration delay) {
        return of(Ending.deferred(delay));
    }

    /** Hands the task to a person, with the question or the reason. */
    public static Outcome blocked(String reason) {
        return of(Ending.blocked(reason));
    }

    /** This success, also creating these tasks in the same transaction. If they are refused, the attempt fails. */
    public Outcome withSuccessors(List<NewTask> tasks) {
        if (!isSuccess()) {
            throw Checks.invalid("only a success can create successors");
        }
        return new Outcome(ending, result, List.copyOf(tasks));
    }

    static Outcome of(Ending ending) {
        return new Outcome(ending, null, List.of());
    }

    boolean isSuccess() {
        return ending.outcome() == RunOutcome.COMPLETED;
    }

    Report toReport(ClaimRef claim) {
        return new Report(claim, ending, result, successors);
    }

    @Override
    public String toString() {
        return ending.outcome().text();
    }
}
