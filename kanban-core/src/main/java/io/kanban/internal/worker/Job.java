package io.kanban.internal.worker;

import io.kanban.Claim;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One claimed task, from its claim until its outcome is recorded. Its times come from {@link System#nanoTime}, so
 * setting the clock does not affect them.
 */
public final class Job {
    /** For a job that never started, and for one whose run is settled already, where the report only frees the task. */
    static final RunEnd RELEASED = RunEnd.of(RunOutcome.RELEASED, null);

    static final RunEnd INTERRUPTED = RunEnd.of(RunOutcome.INTERRUPTED, "its worker was closed");

    private final Claim claim;
    private final long leaseNanos;
    private final long receivedAt = System.nanoTime();
    private volatile long renewedAt;
    private volatile boolean started;
    private volatile boolean returned;

    /** How the run ends unless the handler has an answer of its own; null until the job is told to stop. */
    private volatile @Nullable RunEnd stop;

    private final JobLog log = new JobLog();
    private volatile @Nullable Runnable timeoutCheck;
    private @Nullable Thread thread;
    private boolean interruptedFromOutside;

    /** @param claimedAt from before the board set the lease, so that its first renewal is never late */
    Job(Claim claim, long claimedAt) {
        this.claim = claim;
        renewedAt = claimedAt;
        leaseNanos = TimeUnit.MILLISECONDS.toNanos(
                claim.leaseExpiresAt().toEpochMilli() - claim.run().startedAt().toEpochMilli());
    }

    public Claim claim() {
        return claim;
    }

    public JobLog log() {
        return log;
    }

    /** Whether the job was told to stop, or has gone so long without a renewal that another worker may have it. */
    public boolean isCancelled() {
        checkTimeout();
        long now = System.nanoTime();
        // A claim that waited long for a lock got its lease only at the end of that wait.
        return isStopped() || Math.min(now - renewedAt, now - receivedAt) > leaseNanos;
    }

    long runId() {
        return claim.run().id();
    }

    boolean isStopped() {
        return stop != null;
    }

    boolean hasStarted() {
        return started;
    }

    boolean hasReturned() {
        return returned;
    }

    long ageNanos(long now) {
        return now - receivedAt;
    }

    /** A lease is renewed once a third of it has passed. */
    long nanosUntilRenewal(long now) {
        return leaseNanos / 3 - (now - renewedAt);
    }

    void renewed(long at) {
        renewedAt = at;
    }

    /** For a timeout that no timer keeps. The check calls {@link #timeOut} if the time is up; null ends the checks. */
    void checkTimeoutWith(@Nullable Runnable check) {
        timeoutCheck = check;
    }

    void checkTimeout() {
        Runnable check = timeoutCheck;
        if (check != null) {
            check.run();
        }
    }

    void timeOut(Duration timeout) {
        stop(RunEnd.of(RunOutcome.TIMED_OUT, "timed out after " + Durations.format(timeout)));
    }

    /** Interrupts the handler. Only the first reason counts. */
    synchronized void stop(RunEnd reason) {
        if (stop == null) {
            stop = reason;
            if (thread != null) {
                thread.interrupt();
            }
        }
    }

    /** Binds the job to this thread. False if it was stopped before its turn. */
    synchronized boolean begin() {
        thread = Thread.currentThread();
        started = true;
        return stop == null;
    }

    /** @param thrown what the handler threw */
    synchronized void end(@Nullable Throwable thrown) {
        thread = null;
        returned = true;
        boolean interrupted = Thread.interrupted(); // An interrupt meant for this task must not reach the next.
        interruptedFromOutside = stop == null && (interrupted || thrown instanceof InterruptedException);
    }

    /** Whether the handler's thread got an interrupt that did not come from {@link #stop}. */
    synchronized boolean wasInterruptedFromOutside() {
        return interruptedFromOutside;
    }

    /**
     * What to record, given what the handler said. A success always stands, because the work is done. Any other answer
     * after a timeout is a timeout, and a failure after the worker's own interrupt is not the task's fault.
     */
    ClaimReport judge(ClaimReport answer) {
        RunEnd reason = stop;
        RunOutcome outcome = answer.ending().outcome();
        if (reason == null || outcome == RunOutcome.COMPLETED) {
            return answer;
        }
        return reason.outcome() == RunOutcome.TIMED_OUT || outcome == RunOutcome.FAILED ? report(reason) : answer;
    }

    /** The report as listeners hear it. If somebody else has settled the run, the handler's answer counts for nothing. */
    ClaimReport asSeen(ClaimReport report) {
        return RELEASED.equals(stop) ? report(RunEnd.of(RunOutcome.CANCELLED, "its claim no longer holds")) : report;
    }

    /** The report for a handler that is no longer waited for. */
    ClaimReport abandoned() {
        RunEnd reason = stop;
        return report(reason == null ? INTERRUPTED : reason);
    }

    ClaimReport report(RunEnd ending) {
        return ClaimReport.of(claim.ref(), ending);
    }
}
