package io.kanban.worker;

/** Does the work of one task. A task runs at least once, so the work should be safe to repeat. */
@FunctionalInterface
public interface TaskHandler {
    /**
     * Works on the task, and says how it went.
     *
     * @throws Exception which is recorded as a failed attempt
     */
    Outcome handle(TaskContext job) throws Exception;
}
