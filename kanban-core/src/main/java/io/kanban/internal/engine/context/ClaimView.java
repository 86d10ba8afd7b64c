package io.kanban.internal.engine.context;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.Run;
import io.kanban.Task;
import java.time.Instant;

/** A claim as callers see it. */
public record ClaimView(Task task, Run run, String token, Instant leaseExpiresAt) implements Claim {
    @Override
    public ClaimRef ref() {
        return ClaimRef.of(task.id(), token);
    }

    @Override
    public String toString() {
        return "claim on " + task; // The token stays out of logs.
    }
}
