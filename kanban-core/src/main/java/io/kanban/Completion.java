package io.kanban;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A success to record: its result, and the tasks to create in the same transaction. */
public final class Completion {
    private final ClaimRef claim;
    private final @Nullable String result;
    private final List<NewTask> successors;

    private Completion(ClaimRef claim, @Nullable String result, List<NewTask> successors) {
        this.claim = claim;
        this.result = result;
        this.successors = successors;
    }

    /** A success with no result. */
    public static Completion of(ClaimRef claim) {
        Required.argument("claim", claim);
        return new Completion(claim, null, List.of());
    }

    /** A copy with this result. */
    public Completion withResult(@Nullable String result) {
        return new Completion(claim, result == null ? null : Checks.text("result", result), successors);
    }

    /**
     * A copy that also creates these tasks, exactly once and only if the completion is accepted. Completing a task that
     * has review or verification this way is refused.
     */
    public Completion withSuccessors(List<NewTask> successors) {
        Required.argument("successors", successors);
        return new Completion(claim, result, List.copyOf(successors));
    }

    /** The claim that succeeded. */
    public ClaimRef claim() {
        return claim;
    }

    /** The task's result. */
    public Optional<String> result() {
        return Optional.ofNullable(result);
    }

    /** The tasks to create. */
    public List<NewTask> successors() {
        return successors;
    }
}
