package io.kanban.worker;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.text.Required;
import io.kanban.internal.worker.Job;
import io.kanban.internal.worker.JobHost;
import io.kanban.internal.worker.ProgressWriter;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job as its handler sees it. */
final class JobContext implements TaskContext {
    private final Job job;
    private final JobHost host;
    private @Nullable ProgressWriter progress;
    private FlowBackend.@Nullable OfHandler flow;
    private volatile boolean completedWithin;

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
        return job.isCancelled() || host.isCutOff();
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

    @Override
    public <E extends Exception> String step(String name, StepBody<E> body) throws E {
        Required.argument("name", name);
        Required.argument("body", body);
        return flow().step(name, body);
    }

    @Override
    public CreatedTask spawn(NewTask subtask) {
        return host.board().claims().spawn(job.claim().ref(), subtask);
    }

    @Override
    public List<CreatedTask> spawnAll(List<NewTask> subtasks) {
        return host.board().claims().spawnAll(job.claim().ref(), subtasks);
    }

    @Override
    public WaitAnswer await(Wait wait) {
        Required.argument("wait", wait);
        return flow().ask(wait);
    }

    @Override
    public Stream<Task> parents() {
        return host.board().tasks().parents(task().id());
    }

    @Override
    public Stream<Task> subtasks() {
        return host.board().tasks().subtasks(task().id());
    }

    @Override
    public void progress(long done, long total) {
        progress(done, total, null);
    }

    @Override
    public synchronized void progress(long done, long total, @Nullable String note) {
        if (progress == null) {
            progress = new ProgressWriter(host.board().claims(), job.claim().ref());
        }
        progress.report(done, total, note);
    }

    @Override
    public Outcome completeWithin(Connection connection, @Nullable String result) {
        // Progress that was written later would wait for the lock that the handler's transaction is about to take.
        handlerEnded();
        host.board().claims().completeWithin(connection, job.claim().ref(), result);
        completedWithin = true;
        return Outcome.done(result);
    }

    boolean hasCompletedWithin() {
        return completedWithin;
    }

    synchronized void handlerEnded() {
        if (progress != null) {
            progress.finish();
        }
    }

    private synchronized FlowBackend.OfHandler flow() {
        if (flow == null) {
            flow = host.board().flows().ofHandler(job.claim());
        }
        return flow;
    }
}
