package io.kanban.internal.worker;

import io.kanban.internal.model.Report;

/** The user's handler, in the terms of this package. */
@FunctionalInterface
public interface JobHandler {
    Report handle(Job job, WorkerThreads worker) throws Exception;
}
