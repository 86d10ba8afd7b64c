package io.kanban.internal.process;

/**
 * The sleep that slow work calls while it waits. The caller supplies it, and can cancel the work by throwing from it.
 */
@FunctionalInterface
public interface Pause {
    void pause(long millis) throws InterruptedException;
}
