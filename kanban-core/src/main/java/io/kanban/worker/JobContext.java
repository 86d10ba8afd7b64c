package io.kanban.worker;

import io.kanban.Run;
import io.kanban.Task;
import io.kanban.internal.worker.Job;
import io.kanban.internal.worker.JobHost;

/** A job as its handler sees it. */
final class JobContext implements TaskContext {
    private final Job job;
    private final JobHost host;

    JobContext(Job job, JobHost host) {
        this.job = job;
        this.host = host;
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
        return !host.isRunning();
    }

    @Override
    public void note(String progress) {
        host.note(job, String.valueOf(progress));
    }

    @Override
    public void log(String text) {
        job.log().add(String.valueOf(text));
    }

    @Override
    public void log(String text, Throwable cause) {
        log(text);
        if (cause != null) {
            job.log().addTrace(cause);
        }
    }
}
