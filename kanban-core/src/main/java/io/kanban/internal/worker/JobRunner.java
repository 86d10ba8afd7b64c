package io.kanban.internal.worker;

import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import java.time.Duration;

/**
 * Runs one job's handler on the calling thread, within its timeout. Anything that the handler throws becomes a report.
 */
final class JobRunner {
    private final JobCall.Factory calls;
    private final JobHost host;
    private final Timeouts timeouts;

    /** Calls {@link Job#timeOut} when a job's time is up. */
    @FunctionalInterface
    interface Timeouts {
        /** Returns what to run once the handler is over. */
        Runnable watch(Job job, Duration timeout);
    }

    JobRunner(JobCall.Factory calls, JobHost host, Timeouts timeouts) {
        this.calls = calls;
        this.host = host;
        this.timeouts = timeouts;
    }

    ClaimReport run(Job job) {
        if (!job.begin()) {
            job.end(null);
            return job.report(Job.RELEASED);
        }
        JobCall call = calls.create(job, host);
        call.started();
        long start = System.nanoTime();
        Runnable stopWatching = job.claim()
                .task()
                .timeout()
                .map(timeout -> timeouts.watch(job, timeout))
                .orElse(() -> {});
        ClaimReport answer;
        Throwable thrown = null;
        try {
            answer = call.handle();
        } catch (Throwable failure) {
            thrown = failure;
            answer = job.report(RunEnd.of(RunOutcome.FAILED, Throwables.describe(failure)));
        }
        Duration duration = Duration.ofNanos(System.nanoTime() - start);
        stopWatching.run();
        ClaimReport report = job.judge(answer);
        if (thrown != null) {
            // After a timeout too, when it shows where the handler was stuck.
            job.log().addTrace(thrown);
            if (!job.isStopped()) {
                Throwables.warn("The handler of task " + job.claim().task().id() + " failed", thrown);
            }
        }
        job.end(thrown);
        call.ended(job.asSeen(report), thrown, duration);
        return report;
    }
}
