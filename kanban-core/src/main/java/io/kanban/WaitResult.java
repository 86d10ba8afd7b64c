package io.kanban;

import java.util.Map;

/** How a wait for tasks ended. */
public interface WaitResult {
    /** Whether every task is done. */
    boolean allDone();

    /** Whether the time ran out, or the thread was interrupted, before the wait was over. */
    boolean timedOut();

    /** The awaited tasks by status. Every status is present. */
    Map<TaskStatus, Long> counts();
}
