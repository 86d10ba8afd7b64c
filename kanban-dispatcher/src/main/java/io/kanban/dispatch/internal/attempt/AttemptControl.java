package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.process.ProcessIdentity;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the loop and one attempt's thread tell each other. */
public final class AttemptControl {
    /** A problem that lasts is met, and told, again well within this. */
    private static final long PROBLEM_MILLIS = 5_000;

    private final WakeSignal bell = new WakeSignal();
    private final AtomicReference<@Nullable StopCause> stop = new AtomicReference<>();
    private final Runnable wakeLoop;
    private volatile long timeoutAt = MonotonicClock.NEVER;
    private volatile boolean timeoutTold;
    private volatile Lease lease = new Lease(MonotonicClock.NEVER, MonotonicClock.NEVER);
    private volatile boolean left;
    private volatile boolean settled;
    private volatile @Nullable ProcessIdentity worker;
    private volatile @Nullable String problem;
    private volatile long problemUntil;

    private record Lease(long termAt, long killAt) {}

    public AttemptControl(Runnable wakeLoop) {
        this.wakeLoop = wakeLoop;
    }

    /** Ends the attempt's processes. The first cause stands. */
    public void stop(StopCause cause) {
        if (stop.compareAndSet(null, cause)) {
            bell.ring();
        }
    }

    /** Ends the attempt's thread, and leaves its processes to the next dispatcher. */
    public void leave() {
        left = true;
        bell.ring();
    }

    /** The run has its outcome, so there is no reason to wait for a crash grace, nor a lease to lose. */
    public synchronized void settled() {
        settled = true;
        lease = new Lease(MonotonicClock.NEVER, MonotonicClock.NEVER);
    }

    /** Unless this is called again in time, the processes are ended before another host may take the task. */
    public synchronized void leaseEnds(long askedAt, long remainingMillis, Duration killGrace) {
        if (settled) {
            return;
        }
        long margin = Math.min(killGrace.toMillis() + 2_000, remainingMillis / 4);
        long end = askedAt + remainingMillis;
        lease = new Lease(end - margin, end - Math.min(2_000, margin / 2));
    }

    /** The process that does the work now, once it has run long enough to be worth recording. */
    public @Nullable ProcessIdentity worker() {
        return worker;
    }

    /** Why the attempt cannot be brought to an end. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem).filter(text -> MonotonicClock.now() < problemUntil);
    }

    public void problem(@Nullable String text) {
        problemUntil = MonotonicClock.now() + PROBLEM_MILLIS;
        problem = text;
    }

    void found(ProcessIdentity process) {
        if (!process.equals(worker)) {
            worker = process;
            wakeLoop.run();
        }
    }

    void timesOutAt(long time) {
        timeoutAt = time;
        timeoutTold = false;
    }

    /** A timeout is not kept as the cause, since the deadline moves on when the attempt had to wait for its dispatcher. */
    @Nullable
    StopCause stopCause() {
        long now = MonotonicClock.now();
        timeoutTold = now >= timeoutAt;
        if (!timeoutTold && now >= lease.termAt()) {
            stop(StopCause.LEASE);
        }
        StopCause asked = stop.get();
        return asked == null && timeoutTold ? StopCause.TIMEOUT : asked;
    }

    long killNoLaterThan() {
        return lease.killAt();
    }

    public boolean isSettled() {
        return settled;
    }

    void nudge() {
        bell.ring();
    }

    /** Waits for news or a deadline, at most this long. It throws once the attempt was left. */
    public void pause(long millis) throws InterruptedException {
        if (!left) {
            long deadline =
                    stop.get() == null && !timeoutTold ? Math.min(timeoutAt, lease.termAt()) : MonotonicClock.NEVER;
            bell.await(
                    deadline == MonotonicClock.NEVER
                            ? millis
                            : Math.min(millis, Math.max(1, deadline - MonotonicClock.now())));
        }
        if (left) {
            throw new InterruptedException("left to the next dispatcher");
        }
    }
}
