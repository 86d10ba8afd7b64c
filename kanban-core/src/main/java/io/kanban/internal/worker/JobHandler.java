package io.kanban.internal.worker;

import io.kanban.internal.model.ClaimReport;

/** The user's handler, in the terms of this package. */
@FunctionalInterface
public interface JobHandler {
    ClaimReport handle(Job job, WorkerThreads worker) throws Exception;
}
