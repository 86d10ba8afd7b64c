package io.kanban.worker;

import io.kanban.Run;
import io.kanban.Task;

/** What a {@link TaskHandler} knows about its task. Only the library implements it. */
public interface TaskContext {
    /** The task, as claimed. */
    Task task();

    /** This attempt. */
    Run run();

    /**
     * Whether the handler should stop: the task was cancelled, its claim was lost, its lease could not be renewed in
     * time, or its timeout has passed. Except for a late renewal, the handler's thread is interrupted too.
     */
    boolean isCancelled();

    /**
     * Records progress as an event.
     *
     * @throws io.kanban.ClaimLostException if the claim no longer holds
     */
    void note(String progress);
}
