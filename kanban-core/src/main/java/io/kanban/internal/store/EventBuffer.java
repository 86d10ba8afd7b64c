package io.kanban.internal.store;

import io.kanban.TaskStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers a transaction's events and counter changes, to write them in a few statements at its end. */
@SuppressWarnings("EnumOrdinal") // The ordinals are positions in arrays, and are never stored.
public final class EventBuffer {
    private static final int MOST_BUFFERED_EVENTS = 2_000;
    private static final TaskStatus[] STATUSES = TaskStatus.values();

    private final EventWriter writer;
    private final Dialect dialect;
    private final List<EventWriter.NewEvent> events = new ArrayList<>();

    /** For each lane, the change of each status, by its ordinal. */
    private final Map<String, long[]> bodyCounts = new HashMap<>();

    /** Sorted, so that overlapping writers lock counters in one order. */
    private final Map<String, long[]> counts = new TreeMap<>();

    private int eventsOfEarlierBodies;
    private boolean appended;
    private @Nullable Move lastMove;

    EventBuffer(EventWriter writer, Dialect dialect) {
        this.writer = writer;
        this.dialect = dialect;
    }

    /** Appends an event; {@code data} holds strings, longs and booleans. */
    public void append(
            @Nullable Long taskId, @Nullable Long runId, String kind, String actor, long at, Map<String, ?> data) {
        add(new EventWriter.NewEvent(taskId, runId, kind, actor, at, FlatJson.object(data)));
    }

    /** Like {@link #append}, with the task's new status added to the details. */
    public void appendMove(
            long taskId,
            @Nullable Long runId,
            String kind,
            String actor,
            long at,
            TaskStatus to,
            Map<String, ?> details) {
        // The moves of a bulk write are mostly alike.
        if (lastMove == null || lastMove.to() != to || !lastMove.details().equals(details)) {
            lastMove = Move.of(to, details);
        }
        add(new EventWriter.NewEvent(taskId, runId, kind, actor, at, lastMove.data()));
    }

    private void add(EventWriter.NewEvent event) {
        events.add(event);
        if (events.size() >= MOST_BUFFERED_EVENTS) {
            writeEvents();
        }
    }

    /** Changes the number of unarchived tasks with this lane and stored status. */
    public void count(String lane, TaskStatus status, long change) {
        ofLane(bodyCounts, lane)[status.ordinal()] += change;
    }

    /** The lanes that have gained ready tasks which the counters do not show yet. */
    public Set<String> lanesWithUncountedReady() {
        Set<String> lanes = new HashSet<>();
        for (Map<String, long[]> pending : List.of(counts, bodyCounts)) {
            pending.forEach((lane, changes) -> {
                if (changes[TaskStatus.READY.ordinal()] > 0) {
                    lanes.add(lane);
                }
            });
        }
        return lanes;
    }

    void endBody(boolean succeeded) {
        if (succeeded) {
            bodyCounts.forEach((lane, changes) -> {
                long[] total = ofLane(counts, lane);
                Arrays.setAll(total, status -> total[status] + changes[status]);
            });
        } else {
            events.subList(eventsOfEarlierBodies, events.size()).clear();
        }
        bodyCounts.clear();
        eventsOfEarlierBodies = events.size();
    }

    boolean finish() {
        endBody(true);

        List<EventWriter.CounterChange> changes = new ArrayList<>();
        counts.forEach((lane, total) -> {
            for (int status = 0; status < total.length; status++) {
                if (total[status] != 0) {
                    changes.add(new EventWriter.CounterChange(lane, STATUSES[status], total[status]));
                }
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

    private static long[] ofLane(Map<String, long[]> counts, String lane) {
        return counts.computeIfAbsent(lane, unused -> new long[STATUSES.length]);
    }

    private record Move(
            TaskStatus to, Map<String, ?> details, @Nullable String data) {
        static Move of(TaskStatus to, Map<String, ?> details) {
            Map<String, Object> data = new HashMap<>(details);
            data.put("status", to.toString());
            return new Move(to, Map.copyOf(details), FlatJson.object(data));
        }
    }
}
