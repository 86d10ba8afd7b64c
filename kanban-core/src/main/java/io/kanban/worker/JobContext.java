package io.kanban.worker;

import io.kanban.Run;
import io.kanban.Task;
import io.kanban.internal.worker.Job;
import io.kanban.internal.worker.WorkerThreads;

/** A job as its handler sees it. */
final class JobContext implements TaskContext {
    private final Job job;
    private final WorkerThreads worker;

    JobContext(Job job, WorkerThreads worker) {
        this.job = job;
        this.worker = worker;
    }

    @Override
    public Task task() {
        return job.claim().task();
    }

    @Override
    public Run run() {
        return job.claim().run();
    }

    @Override
    public boolean isCancelled() {
        return job.isCancelled();
    }

    @Override
    public boolean isStopping() {
        return !worker.isRunning();
    }

    @Override
    public void note(String progress) {
        worker.note(job, String.valueOf(progress));
    }
}
