package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.process.ProcessIdentity;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The state that the loop shares with one attempt's thread: stop requests, deadlines, the worker and any problem. */
public final class AttemptControl {
    /** A problem expires after this long. One that persists is reported again well before then. */
    private static final long PROBLEM_MILLIS = 5_000;

    private final WakeSignal wakeSignal = new WakeSignal();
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

    /** Asks for the attempt's processes to be ended. If this is called twice, the first cause is kept. */
    public void stop(StopCause cause) {
        if (stop.compareAndSet(null, cause)) {
            wakeSignal.signal();
        }
    }

    /** Ends the attempt's thread, and leaves its processes to the next dispatcher. */
    public void leave() {
        left = true;
        wakeSignal.signal();
    }

    /** Notes that the run already has an outcome, so that neither the crash grace nor the lease matters any more. */
    public synchronized void settled() {
        settled = true;
        lease = new Lease(MonotonicClock.NEVER, MonotonicClock.NEVER);
    }

    /**
     * Sets when the lease ends. Unless it is renewed, the processes are ended before another host can take the task.
     */
    public synchronized void leaseEnds(long askedAt, long remainingMillis, Duration killGrace) {
        if (settled) {
            return;
        }
        long margin = Math.min(killGrace.toMillis() + 2_000, remainingMillis / 4);
        long end = askedAt + remainingMillis;
        lease = new Lease(end - margin, end - Math.min(2_000, margin / 2));
    }

    /** The attempt's current worker process. Null until it has run long enough to be worth recording on the board. */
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

    /**
     * Why the attempt should stop, if it should. A timeout is worked out afresh each time, because the deadline moves
     * when the attempt has had to wait for its dispatcher.
     */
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

    void wake() {
        wakeSignal.signal();
    }

    /** Sleeps until woken, until a deadline, or for this long. Throws once {@link #leave} has been called. */
    public void pause(long millis) throws InterruptedException {
        if (!left) {
            long deadline =
                    stop.get() == null && !timeoutTold ? Math.min(timeoutAt, lease.termAt()) : MonotonicClock.NEVER;
            wakeSignal.await(
                    deadline == MonotonicClock.NEVER
                            ? millis
                            : Math.min(millis, Math.max(1, deadline - MonotonicClock.now())));
        }
        if (left) {
            throw new InterruptedException("left to the next dispatcher");
        }
    }
}
