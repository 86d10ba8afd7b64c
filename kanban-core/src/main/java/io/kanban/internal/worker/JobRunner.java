package io.kanban.internal.worker;

import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;

/**
 * Runs one job's handler on the calling thread, within its timeout. Anything that the handler throws becomes a report.
 */
final class JobRunner {
    private static final Logger LOG = WorkerThreads.LOG;
    private static final int MOST_CAUSES = 5;

    private final ScheduledExecutorService timer;

    JobRunner(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    ClaimReport run(Job job, Callable<ClaimReport> handler) {
        Duration timeout = job.claim().task().timeout().orElse(null);
        Future<?> alarm = null;
        try {
            if (!job.begin()) {
                return job.report(Job.RELEASED);
            }
            if (timeout != null) {
                alarm = timer.schedule(() -> job.timeOut(timeout), timeout.toNanos(), TimeUnit.NANOSECONDS);
            }
            return job.judge(handler.call());
        } catch (Throwable thrown) {
            ClaimReport report = job.judge(job.report(RunEnd.of(RunOutcome.FAILED, describe(thrown))));
            if (!job.isStopped()) {
                log(job, thrown);
            }
            return report;
        } finally {
            if (alarm != null) {
                alarm.cancel(false);
            }
            job.end();
        }
    }

    /** An exception's methods are the user's code too, so any of them may throw. */
    private static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        Throwable cause = thrown;
        try {
            for (int depth = 0; cause != null && depth <= MOST_CAUSES; depth++, cause = cause.getCause()) {
                text.append(depth == 0 ? "" : "; caused by ").append(cause);
            }
        } catch (Throwable unreadable) {
            text.append(" (").append((cause == null ? thrown : cause).getClass().getName());
            text.append(" could not be described: ")
                    .append(unreadable.getClass().getName())
                    .append(')');
        }
        return text.toString().strip();
    }

    private static void log(Job job, Throwable thrown) {
        long id = job.claim().task().id();
        try {
            LOG.warn("The handler of task {} failed", id, thrown);
        } catch (Throwable unreadable) {
            LOG.warn("The handler of task {} failed: {}", id, describe(thrown));
        }
    }
}
