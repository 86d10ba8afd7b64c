package io.kanban.internal.model;

import org.jspecify.annotations.Nullable;

/** A row of the merges table, whose columns the schema describes. */
public record MergeRow(
        long taskId,
        String state,
        String repository,
        String target,
        String approved,
        boolean squash,
        long approvedAt,
        @Nullable String onto,
        @Nullable String landed) {
    /** The worker's name in a run that is a merge. Only a dispatched run with this name is one. */
    public static final String WORKER = "merge";

    public static final String QUEUED = "queued";

    public static boolean isMerge(RunRow run) {
        return run.dispatched && run.worker.equals(WORKER);
    }

    public boolean isQueued() {
        return state.equals(QUEUED);
    }
}
