package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.BoardInternals;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Renews the leases of this host's attempts on a board that several hosts share. It runs on its own thread, because a
 * pass can be blocked for a long time by another writer's lock on a task.
 */
final class AttemptLeases {
    private static final long SOONEST_MILLIS = 50;
    private static final long LATEST_MILLIS = 30_000;

    private final BoardInternals board;
    private final Duration killGrace;
    private final ActiveAttempts attempts;
    private final WakeSignal wakeSignal = new WakeSignal();
    private final AtomicLong renewAt = new AtomicLong(MonotonicClock.NEVER);

    AttemptLeases(BoardInternals board, Duration killGrace, ActiveAttempts attempts) {
        this.board = board;
        this.killGrace = killGrace;
        this.attempts = attempts;
    }

    /** Renews the leases if that is due, and otherwise waits until it may be. */
    void keep() throws InterruptedException {
        long due = renewAt.get();
        if (MonotonicClock.now() >= due) {
            renew();
        } else {
            wakeSignal.await(due == MonotonicClock.NEVER ? LATEST_MILLIS : due - MonotonicClock.now());
        }
    }

    void renew() {
        renewAt.set(MonotonicClock.NEVER);
        if (!board.boardLocation().spansHosts() || attempts.entries().isEmpty()) {
            return;
        }
        long askedAt = MonotonicClock.now();
        try {
            board.supervision().renewLeases();
            List<Attempt> holding = board.supervision().holding();
            Instant boardTime = board.now();
            for (Attempt attempt : holding) {
                attempts.find(attempt).ifPresent(entry -> watch(entry, attempt, askedAt, boardTime));
            }
        } catch (RuntimeException failed) {
            renewBy(askedAt);
            throw failed;
        }
    }

    /**
     * Tells an attempt when its lease ends, and schedules the next renewal. {@code askedAt} must be read before the
     * board set the lease, so that the local deadline is never later than the board's.
     */
    void watch(ActiveAttempt entry, Attempt attempt, long askedAt, Instant boardTime) {
        if (board.boardLocation().spansHosts()) {
            Optional<Instant> end = attempt.run().leaseExpiresAt();
            long remaining = end.map(time -> Duration.between(boardTime, time).toMillis())
                    .orElse(4 * DispatcherPasses.POLL_MILLIS);
            if (end.isPresent()) {
                entry.control.leaseEnds(askedAt, remaining, killGrace);
            }
            // Renew early, so that most of the lease is still left if the server becomes unreachable.
            renewBy(askedAt + Math.max(SOONEST_MILLIS, Math.min(remaining / 5, LATEST_MILLIS)));
        }
    }

    private void renewBy(long time) {
        if (renewAt.getAndAccumulate(time, Math::min) > time) {
            wakeSignal.signal();
        }
    }
}
