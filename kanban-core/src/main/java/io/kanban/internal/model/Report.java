package io.kanban.internal.model;

import io.kanban.ClaimRef;
import io.kanban.Completion;
import io.kanban.NewTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a claim's holder, or an operator, says of a task. The result and the successors go with a completion. */
public record Report(
        ClaimRef claim, Ending ending, @Nullable String result, List<NewTask> successors) {
    public static Report of(ClaimRef claim, Ending ending) {
        return new Report(claim, ending, null, List.of());
    }

    public static Report of(Completion completion) {
        return new Report(
                completion.claim(),
                Ending.of(RunOutcome.COMPLETED, null),
                completion.result().orElse(null),
                completion.successors());
    }
}
