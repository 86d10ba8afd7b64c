package io.kanban.internal.store.fast;

import io.kanban.internal.store.EventWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the events and counters with which every change of the board ends. */
public final class EventTable implements EventWriter {
    private final Sql sql;

    public EventTable(Sql sql) {
        this.sql = sql;
    }

    @Override
    public void insertEvents(List<NewEvent> events) {
        List<@Nullable Object[]> rows = new ArrayList<>(events.size());
        for (NewEvent event : events) {
            rows.add(Sql.row(event.taskId(), event.runId(), event.kind(), event.actor(), event.at(), event.data()));
        }
        sql.insert("INSERT INTO events (task_id, run_id, kind, actor, at, data)", rows, "");
    }

    @Override
    public void addToCounters(List<CounterChange> changes, int shard) {
        List<@Nullable Object[]> rows = new ArrayList<>(changes.size());
        for (CounterChange counter : changes) {
            rows.add(Sql.row(counter.lane(), counter.status().toString(), shard, counter.change()));
        }
        sql.insert(
                "INSERT INTO counters (lane, status, shard, tasks)",
                rows,
                " ON CONFLICT (lane, status, shard) DO UPDATE SET tasks = counters.tasks + excluded.tasks");
    }
}
