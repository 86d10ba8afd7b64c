package io.kanban.internal.model;

import io.kanban.ClaimRef;
import io.kanban.Completion;
import io.kanban.NewTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a claim's holder, or an operator, says of a task. The result and the successors go with a completion. */
public record ClaimReport(
        ClaimRef claim, RunEnd ending, @Nullable String result, List<NewTask> successors) {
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
}
