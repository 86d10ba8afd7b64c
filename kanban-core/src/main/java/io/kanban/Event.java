package io.kanban;

import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;

/** One change to the board. */
public interface Event {
    /** The event's position in the feed. A reader that resumes after the last id it saw misses nothing. */
    long id();

    /** The task; empty for a change to a lane or to the board. */
    OptionalLong taskId();

    /** The run, if one was involved. */
    OptionalLong runId();

    /** What happened, such as {@code created}, {@code claimed} or a run's outcome. Later releases add kinds. */
    String kind();

    /** Who did it. */
    String actor();

    /** When. */
    Instant at();

    /** Details, as strings, longs and booleans. {@code status} is the task's new status, if the event changed it. */
    Map<String, Object> data();
}
