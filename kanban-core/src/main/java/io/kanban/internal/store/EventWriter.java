package io.kanban.internal.store;

import io.kanban.TaskStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores what an {@link EventBuffer} has gathered. */
public interface EventWriter {
    /** An event that has no id yet. Its data is a JSON object, or null for an empty one. */
    record NewEvent(
            @Nullable Long taskId,
            @Nullable Long runId,
            String kind,
            String actor,
            long at,
            @Nullable String data) {}

    /** A change in the number of a lane's tasks that have a status. */
    record CounterChange(String lane, TaskStatus status, long change) {}

    void insertEvents(List<NewEvent> events);

    /** Applies the changes to this {@linkplain Dialect#counterShard shard} of each counter. */
    void addToCounters(List<CounterChange> changes, int shard);
}
