package io.kanban.dispatch.internal.support;

/** How slow work waits, so that whoever asked for it can end it by throwing. */
@FunctionalInterface
public interface Pause {
    void pause(long millis) throws InterruptedException;
}
