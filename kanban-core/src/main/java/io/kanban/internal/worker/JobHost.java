package io.kanban.internal.worker;

import io.kanban.internal.spi.BoardInternals;

/** What runs a job, as its handler needs it: a worker's threads, or the thread that called {@code runReady}. */
public interface JobHost {
    BoardInternals board();

    boolean isRunning();

    /** Whether the worker has been unable to reach the board for so long that others may have taken its tasks. */
    boolean isCutOff();

    void note(Job job, String text);
}
