package io.kanban.internal.store.dao;

import io.kanban.TaskStatus;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.StatsTable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The figures of {@code stats}. They come from counters and indexes, so a large board costs no more than a small one. */
public final class StatsQueries {
    private final StatsTable stats;

    public StatsQueries(Transaction transaction) {
        stats = new StatsTable(transaction);
    }

    public static Map<TaskStatus, Long> zeroes() {
        Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
        for (TaskStatus status : TaskStatus.values()) {
            counts.put(status, 0L);
        }
        return counts;
    }

    /** Unarchived tasks by lane and by the status that users see. Lanes with none are left out. */
    public Map<String, Map<TaskStatus, Long>> byLane(long now) {
        Map<String, Map<TaskStatus, Long>> lanes = new TreeMap<>();
        for (StatsTable.LaneCount count : stats.counts(now)) {
            Map<TaskStatus, Long> counts = lanes.computeIfAbsent(count.lane(), lane -> zeroes());
            if (count.status().equals(StatsTable.DUE)) {
                counts.merge(TaskStatus.TODO, -count.tasks(), Long::sum);
                counts.merge(TaskStatus.READY, count.tasks(), Long::sum);
            } else {
                counts.merge(ColumnValues.status(count.status()), count.tasks(), Long::sum);
            }
        }
        return lanes;
    }

    /** Since when the oldest ready task has been so. */
    public Optional<Long> oldestReadyAt(long now) {
        return stats.firstReadyAt().filter(at -> at <= now);
    }
}
