package io.kanban.internal.engine.context;

import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.fast.StoredTimes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Keeps a locked board from costing a worker its claim. No heartbeat gets through while the board is locked, so a long
 * write extends the leases by the time that it took. Other programs that lock the board do not do that. So a claim that
 * had to wait for the lock lets waiting heartbeats go first, before it treats a lease as lapsed. Each instance serves
 * one call.
 */
public final class LockTime {
    private static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Longer than a waiting writer sleeps between two tries of the lock. */
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final long askedAt = System.nanoTime();
    private volatile boolean mayProceed;

    /** Runs the write, and once more after a pause if it had to {@link #requireNoLongWait wait}. */
    <T> T write(Supplier<T> write) {
        try {
            return write.get();
        } catch (HeartbeatsFirst waited) {
            mayProceed = true;
            LockSupport.parkNanos(PAUSE_NANOS);
            return write.get();
        }
    }

    /** Call it before a lease is taken for lapsed. It rolls the write back if heartbeats may be waiting behind it. */
    public void requireNoLongWait() {
        if (!mayProceed && System.nanoTime() - askedAt >= LONG_NANOS) {
            throw new HeartbeatsFirst();
        }
        mayProceed = true; // The time that it takes to settle many leases is no wait.
    }

    long nanosSinceAsked() {
        return System.nanoTime() - askedAt;
    }

    /** Call it at the end of a write that began at this reading of {@link System#nanoTime}. */
    static void giveBack(WriteContext write, long beganAt) {
        if (System.nanoTime() - beganAt < LONG_NANOS) {
            return;
        }
        long end = write.transaction.now();
        // Where writers overlap, a write holds up only the heartbeats of the tasks that it has locked.
        boolean wholeBoard = !write.transaction.dialect().writersOverlap();
        Set<Long> locked = write.tasks.lockedWhileRunning();
        if (end <= write.now || (!wholeBoard && locked.isEmpty())) {
            return;
        }
        List<Long> runIds = new StoredTimes(write.transaction)
                .leasesSpentBetween(write.now, end, write.boardLocation().hostId()).stream()
                        .filter(lease -> wholeBoard || locked.contains(lease.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
        for (RunRow run : write.runs.lock(runIds)) {
            // A heartbeat outlasts a shorter wait, and a stream of such writes would keep a dead worker's lease alive.
            if (end - write.now >= run.leaseMillis / 3) {
                long renewedAt = run.leaseExpiresAt - run.leaseMillis;
                run.renew(Math.min(end, renewedAt + end - write.now));
                write.save(run);
            }
        }
        write.flush();
    }

    private static final class HeartbeatsFirst extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
