package io.kanban.internal.spi;

import io.kanban.Board;
import java.time.Instant;

/** The side of a {@link Board} that only this project's own modules use. */
public interface BoardInternals {
    static BoardInternals of(Board board) {
        return (BoardInternals) board;
    }

    Site site();

    Supervision supervision();

    Working working();

    Importing importing();

    Wakeups wakeups();

    /** The board's time: the injected clock's, this machine's or the server's. */
    Instant now();
}
