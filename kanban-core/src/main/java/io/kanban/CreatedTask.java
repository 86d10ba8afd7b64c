package io.kanban;

/** The answer to a create: the new task, or the one that already had the key. */
public interface CreatedTask extends Task {
    /** False if the key existed, and nothing was changed. */
    boolean created();

    /** True if the key existed, and that task's definition is not the one asked for. */
    boolean differs();
}
