package io.kanban.internal.spi;

import io.kanban.Run;

/** What the board's own {@link Run}s know beyond the public API: who started them. */
public interface RunOrigin {
    /** Whether a dispatcher started the run. Only such a run has a log file. Its worker's name proves nothing. */
    static boolean byDispatcher(Run run) {
        return run instanceof RunOrigin origin && origin.dispatched();
    }

    /** Whether a library worker claimed the run. The board itself stores what its handler logs. */
    static boolean byLibraryWorker(Run run) {
        return run instanceof RunOrigin origin && origin.handled();
    }

    boolean dispatched();

    boolean handled();
}
