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
 * Keeps the leases of this host's attempts, where a board spans hosts. It has a thread of its own, because a pass can
 * wait long for a task that another writer holds.
 */
final class AttemptLeases {
    private static final long SOONEST_MILLIS = 50;
    private static final long LATEST_MILLIS = 30_000;

    private final BoardInternals board;
    private final Duration killGrace;
    private final ActiveAttempts roster;
    private final WakeSignal bell = new WakeSignal();
    private final AtomicLong renewAt = new AtomicLong(MonotonicClock.NEVER);

    AttemptLeases(BoardInternals board, Duration killGrace, ActiveAttempts roster) {
        this.board = board;
        this.killGrace = killGrace;
        this.roster = roster;
    }

    /** Renews the leases if that is due, and otherwise waits until it may be. */
    void keep() throws InterruptedException {
        long due = renewAt.get();
        if (MonotonicClock.now() >= due) {
            renew();
        } else {
            bell.await(due == MonotonicClock.NEVER ? LATEST_MILLIS : due - MonotonicClock.now());
        }
    }

    void renew() {
        renewAt.set(MonotonicClock.NEVER);
        if (!board.site().spansHosts() || roster.entries().isEmpty()) {
            return;
        }
        long askedAt = MonotonicClock.now();
        try {
            board.supervision().renewLeases();
            List<Attempt> holding = board.supervision().holding();
            Instant boardTime = board.now();
            for (Attempt attempt : holding) {
                roster.find(attempt).ifPresent(entry -> watch(entry, attempt, askedAt, boardTime));
            }
        } catch (RuntimeException failed) {
            renewBy(askedAt);
            throw failed;
        }
    }

    /** {@code askedAt} is from before the board set the lease, so the deadline here is never later than the board's. */
    void watch(ActiveAttempts.Entry entry, Attempt attempt, long askedAt, Instant boardTime) {
        if (board.site().spansHosts()) {
            Optional<Instant> end = attempt.run().leaseExpiresAt();
            long remaining = end.map(time -> Duration.between(boardTime, time).toMillis())
                    .orElse(4 * DispatcherPasses.POLL_MILLIS);
            if (end.isPresent()) {
                entry.control.leaseEnds(askedAt, remaining, killGrace);
            }
            // Often, so that an outage finds most of the lease still ahead.
            renewBy(askedAt + Math.max(SOONEST_MILLIS, Math.min(remaining / 5, LATEST_MILLIS)));
        }
    }

    private void renewBy(long time) {
        if (renewAt.getAndAccumulate(time, Math::min) > time) {
            bell.ring();
        }
    }
}
