package io.kanban.internal.spi;

import io.kanban.Run;

/** What the surfaces need to know of a run in order to word a notice. */
public final class RunOrigin {
    private RunOrigin() {}

    /** Whether the run carries the name that every dispatcher claims under. Only such a run has a log. */
    public static boolean byDispatcher(Run run) {
        return run.worker().equals("dispatcher");
    }
}
