package io.kanban.internal.model;

import io.kanban.ClaimRef;
import io.kanban.Completion;
import io.kanban.NewTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report on a claimed task, such as complete or fail, from its worker or an operator. Only a completion has a result
 * and successors.
 *
 * @param log what a library job has logged, to be stored with its run
 */
public record ClaimReport(
        ClaimRef claim,
        RunEnd ending,
        @Nullable String result,
        List<NewTask> successors,
        @Nullable String log) {
    public ClaimReport(ClaimRef claim, RunEnd ending, @Nullable String result, List<NewTask> successors) {
        this(claim, ending, result, successors, null);
    }

    public static ClaimReport of(ClaimRef claim, RunEnd ending) {
        return new ClaimReport(claim, ending, null, List.of());
    }

    public static ClaimReport of(Completion completion) {
        return new ClaimReport(
                completion.claim(),
                RunEnd.of(RunOutcome.COMPLETED, null),
                completion.result().orElse(null),
                completion.successors());
    }

    public ClaimReport withLog(@Nullable String text) {
        return new ClaimReport(claim, ending, result, successors, text);
    }
}
