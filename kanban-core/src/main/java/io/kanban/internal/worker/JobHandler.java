package io.kanban.internal.worker;

import io.kanban.internal.model.ClaimReport;

/** The user's handler, adapted to this package's types. */
@FunctionalInterface
public interface JobHandler {
    ClaimReport handle(Job job, WorkerThreads worker) throws Exception;
}
