package io.kanban.worker;

import io.kanban.Claim;
import io.kanban.Claims;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.internal.model.Ending;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One claimed task on its way through a worker. Its times are {@link System#nanoTime}'s, which no clock step moves. */
final class Job implements TaskContext {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    final Claim claim;
    private final Claims claims;
    private final long claimedAt;
    private final long leaseNanos;
    private final long timeoutNanos;
    private volatile long renewedAt;
    private volatile boolean stopped;
    private volatile boolean started;
    private @Nullable Thread thread;

    Job(Claim claim, Claims claims, long claimedAt) {
        this.claim = claim;
        this.claims = claims;
        this.claimedAt = claimedAt;
        renewedAt = claimedAt;
        leaseNanos = TimeUnit.MILLISECONDS.toNanos(
                claim.leaseExpiresAt().toEpochMilli() - claim.run().startedAt().toEpochMilli());
        timeoutNanos = claim.task().timeout().map(Duration::toNanos).orElse(Long.MAX_VALUE);
    }

    @Override
    public Task task() {
        return claim.task();
    }

    @Override
    public Run run() {
        return claim.run();
    }

    /** Runs the handler on this thread. Whatever it throws, the worker goes on. */
    Outcome run(TaskHandler handler) {
        Outcome outcome;
        try {
            outcome = begin()
                    ? Objects.requireNonNull(handler.handle(this), "the handler returned null")
                    : Outcome.released();
        } catch (Throwable thrown) {
            if (!stopped) {
                LOG.warn("The handler of task {} failed", task().id(), thrown);
            }
            outcome = Outcome.failed(describe(thrown));
        } finally {
            end();
        }
        return timedOut(System.nanoTime()) && !outcome.isSuccess()
                ? Outcome.of(Ending.of(
                        RunOutcome.TIMED_OUT, "timed out after " + Durations.format(Duration.ofNanos(timeoutNanos))))
                : outcome;
    }

    @Override
    public boolean isCancelled() {
        long now = System.nanoTime();
        return stopped || timedOut(now) || now - renewedAt > leaseNanos;
    }

    @Override
    public void note(String progress) {
        claims.heartbeat(claim.ref(), null, progress);
    }

    boolean isStopped() {
        return stopped;
    }

    boolean hasStarted() {
        return started;
    }

    /** How long until the worker must act for this job: renew it, a third into the lease, or stop it at its timeout. */
    long nanosUntilDue(long now) {
        return stopped
                ? Long.MAX_VALUE
                : Math.min(leaseNanos / 3 - (now - renewedAt), timeoutNanos - (now - claimedAt));
    }

    boolean timedOut(long now) {
        return now - claimedAt >= timeoutNanos;
    }

    void renewed(long at) {
        renewedAt = at;
    }

    synchronized void stop() {
        if (!stopped) {
            stopped = true;
            if (thread != null) {
                thread.interrupt();
            }
        }
    }

    private synchronized boolean begin() {
        thread = Thread.currentThread();
        started = true;
        return !stopped;
    }

    private synchronized void end() {
        thread = null;
        Thread.interrupted(); // An interrupt meant for this task must not reach the next.
    }

    private static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder(thrown.toString());
        Throwable cause = thrown.getCause();
        for (int depth = 0; cause != null && depth < 5; depth++, cause = cause.getCause()) {
            text.append("; caused by ").append(cause);
        }
        return text.toString();
    }
}
