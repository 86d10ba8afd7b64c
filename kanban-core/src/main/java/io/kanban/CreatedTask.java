package io.kanban;

/** The result of creating a task: the new task, or the existing one that has the same key. */
public interface CreatedTask extends Task {
    /** False if the key existed, and nothing was changed. */
    boolean created();

    /** True if the key existed, and that task's definition is not the one asked for. */
    boolean differs();
}
