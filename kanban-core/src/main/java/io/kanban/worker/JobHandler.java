package io.kanban.worker;

/** Does the work of one task of a {@link JobType}. A task runs at least once, so the work should be safe to repeat. */
@FunctionalInterface
public interface JobHandler<T> {
    /**
     * Works on the task's decoded payload, and says how it went.
     *
     * @throws Exception which is recorded as a failed attempt, with its stack trace in the run's log
     */
    Outcome handle(T payload, TaskContext job) throws Exception;
}
