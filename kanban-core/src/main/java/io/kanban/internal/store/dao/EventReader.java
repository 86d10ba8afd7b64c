package io.kanban.internal.store.dao;

import io.kanban.Event;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the event log. Pages stop at the {@linkplain Dialect#eventHorizon horizon}, so that a reader who goes on from
 * the last id that it saw never skips an event which was committed late.
 */
public final class EventReader {
    private static final int MOST_LARGE_IN_A_PAGE = 32;

    private final EventDao events;
    private final Dialect dialect;

    public EventReader(Transaction transaction) {
        events = transaction.dao(EventDao.class);
        dialect = transaction.dialect();
    }

    public List<Event> pageAfter(long afterId) {
        return withLargeData(events.page(afterId, dialect.eventHorizon()));
    }

    public List<Event> pageOfTask(long taskId, long afterId) {
        return withLargeData(events.pageOfTask(taskId, afterId, dialect.eventHorizon()));
    }

    public long latestId() {
        return events.latestId(dialect.eventHorizon());
    }

    /** The number of the run that last completed the task. Empty if that was done without a claim, or never. */
    public Optional<Long> runOfLastCompletion(long taskId) {
        return events.runOfLastCompletion(taskId);
    }

    /** The data of those of the task's events that may have this field, oldest first. */
    public List<Map<String, Object>> dataWithField(long taskId, String field) {
        return events.withDataLike(taskId, "%\"" + field + "\"%").stream()
                .map(Event::data)
                .toList();
    }

    /** Reads each large event by itself, and ends the page early after some dozens of them. */
    private List<Event> withLargeData(List<EventDao.PageEntry> entries) {
        List<Event> page = new ArrayList<>();
        int large = 0;
        for (EventDao.PageEntry entry : entries) {
            if (!entry.large()) {
                page.add(entry.event());
            } else if (large++ < MOST_LARGE_IN_A_PAGE) {
                events.find(entry.event().id()).ifPresent(page::add);
            } else {
                break;
            }
        }
        return page;
    }
}
