package io.kanban.cli.command;

import io.kanban.Board;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Wakeups;
import java.time.Duration;

/** Sleeps between looks at a board. A change made since the last sleep ends the next one at once. */
public final class ChangeWatcher {
    private final Wakeups wakeups;
    private long seen;

    /** Make this before the first look. */
    public ChangeWatcher(Board board) {
        wakeups = BoardInternals.of(board).wakeups();
        seen = wakeups.generation();
    }

    public void await(Duration atMost) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        wakeups.await(seen, atMost);
        seen = wakeups.generation();
    }
}
