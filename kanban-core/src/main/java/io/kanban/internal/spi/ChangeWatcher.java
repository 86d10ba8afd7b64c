package io.kanban.internal.spi;

import io.kanban.Board;
import java.time.Duration;

/**
 * Sleeps until the board changes. Create it before the first read of the board: a change made since then, or since the
 * last sleep, ends the next sleep at once, so that none is missed. Each instance is for one thread.
 */
public final class ChangeWatcher {
    private final Wakeups wakeups;
    private long seen;

    public ChangeWatcher(Board board) {
        this(BoardInternals.of(board).wakeups());
    }

    public ChangeWatcher(Wakeups wakeups) {
        this.wakeups = wakeups;
        seen = wakeups.generation();
    }

    /** Returns whether a change was announced. Announcements can be lost, so read the board in either case. */
    public boolean await(Duration atMost) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long before = seen;
        wakeups.await(before, atMost);
        seen = wakeups.generation();
        return seen != before;
    }
}
