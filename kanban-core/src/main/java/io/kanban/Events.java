package io.kanban;

import java.time.Duration;
import java.util.stream.Stream;

/** The history of every change, as a feed that can be resumed. */
public interface Events {
    /** The events after an id (0 for all), oldest first. The stream reads a page at a time. */
    Stream<Event> since(long afterId);

    /** One task's events after an id, oldest first. */
    Stream<Event> ofTask(long taskId, long afterId);

    /** The id from which a reader sees only what happens from now on. */
    long latestId();

    /** Waits for an event after this id. False if the time ran out or the thread was interrupted. */
    boolean awaitAfter(long afterId, Duration timeout);
}
