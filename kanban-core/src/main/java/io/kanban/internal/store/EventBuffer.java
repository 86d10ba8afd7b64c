package io.kanban.internal.store;

import io.kanban.TaskStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers a transaction's events and counter changes, to write them in a few statements at its end. */
public final class EventBuffer {
    private static final int MOST_BUFFERED_EVENTS = 2_000;

    private final EventWriter writer;
    private final Dialect dialect;
    private final List<EventWriter.NewEvent> events = new ArrayList<>();
    private final Map<Counter, Long> bodyCounts = new TreeMap<>();

    /** Sorted, so that overlapping writers lock counters in one order. */
    private final Map<Counter, Long> counts = new TreeMap<>();

    private int eventsOfEarlierBodies;
    private boolean appended;
    private Map<String, ?> lastData = Map.of();
    private @Nullable String lastJson;

    EventBuffer(EventWriter writer, Dialect dialect) {
        this.writer = writer;
        this.dialect = dialect;
    }

    /** Appends an event; {@code data} holds strings, longs and booleans. */
    public void append(
            @Nullable Long taskId, @Nullable Long runId, String kind, String actor, long at, Map<String, ?> data) {
        events.add(new EventWriter.NewEvent(taskId, runId, kind, actor, at, json(data)));
        if (events.size() >= MOST_BUFFERED_EVENTS) {
            writeEvents();
        }
    }

    /** Changes the number of unarchived tasks with this lane and stored status. */
    public void count(String lane, TaskStatus status, long change) {
        bodyCounts.merge(new Counter(lane, status), change, Long::sum);
    }

    /** The lanes that have gained ready tasks which the counters do not show yet. */
    public Set<String> lanesWithUncountedReady() {
        Set<String> lanes = new HashSet<>();
        for (Map<Counter, Long> pending : List.of(counts, bodyCounts)) {
            pending.forEach((counter, change) -> {
                if (counter.status() == TaskStatus.READY && change > 0) {
                    lanes.add(counter.lane());
                }
            });
        }
        return lanes;
    }

    void endBody(boolean succeeded) {
        if (succeeded) {
            bodyCounts.forEach((counter, change) -> counts.merge(counter, change, Long::sum));
        } else {
            events.subList(eventsOfEarlierBodies, events.size()).clear();
        }
        bodyCounts.clear();
        eventsOfEarlierBodies = events.size();
    }

    boolean finish() {
        endBody(true);

        List<EventWriter.CounterChange> changes = new ArrayList<>();
        counts.forEach((counter, change) -> {
            if (change != 0) {
                changes.add(new EventWriter.CounterChange(counter.lane(), counter.status(), change));
            }
        });
        counts.clear();
        writer.addToCounters(changes, dialect.counterShard());
        writeEvents();
        return appended;
    }

    /** Writes the events so far at once, as a body must before it deletes tasks or events. */
    public void writeEvents() {
        if (!events.isEmpty() && !appended) {
            dialect.beforeEvents();
            appended = true;
        }
        writer.insertEvents(events);
        events.clear();
        eventsOfEarlierBodies = 0;
    }

    /** The events of a bulk write mostly have the same data as the one before. */
    private @Nullable String json(Map<String, ?> data) {
        if (!lastData.equals(data)) {
            lastData = Map.copyOf(data);
            lastJson = FlatJson.object(data);
        }
        return lastJson;
    }

    private record Counter(String lane, TaskStatus status) implements Comparable<Counter> {
        @Override
        public int compareTo(Counter other) {
            int byLane = lane.compareTo(other.lane);
            return byLane != 0 ? byLane : status.compareTo(other.status);
        }
    }
}
