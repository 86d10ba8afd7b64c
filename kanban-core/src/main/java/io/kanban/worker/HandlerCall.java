package io.kanban.worker;

import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.worker.Job;
import io.kanban.internal.worker.JobCall;
import io.kanban.internal.worker.JobHost;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls the user's handler and listeners for one job, and translates between their types and the worker's. */
final class HandlerCall implements JobCall {
    private final Job job;
    private final JobContext context;
    private final TaskHandler handler;
    private final WorkerListener listener;
    private @Nullable Throwable returnedCause;

    HandlerCall(Job job, JobHost host, TaskHandler handler, WorkerListener listener) {
        this.job = job;
        this.context = new JobContext(job, host);
        this.handler = handler;
        this.listener = listener;
    }

    @Override
    public void started() {
        listener.jobStarted(context);
    }

    @Override
    public ClaimReport handle() throws Exception {
        Outcome outcome;
        try {
            outcome = Objects.requireNonNull(handler.handle(context), "the handler returned null");
        } finally {
            context.handlerEnded();
        }
        if (context.hasCompletedWithin() && !outcome.successors().isEmpty()) {
            throw new IllegalStateException("the handler called completeWithin, so its successors were not created."
                    + " Create them in its transaction, with tasks().within(connection)");
        }
        returnedCause = outcome.cause().orElse(null);
        if (returnedCause != null) {
            job.log().addTrace(returnedCause);
        }
        return outcome.toReport(job.claim().ref());
    }

    @Override
    public void ended(ClaimReport report, @Nullable Throwable thrown, Duration duration) {
        listener.jobEnded(context, Outcome.of(report, thrown == null ? returnedCause : thrown), duration);
    }
}
