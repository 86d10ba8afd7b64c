package io.kanban.internal.engine.query;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.Pages;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.dao.StatsQueries;
import io.kanban.internal.store.dao.TaskFilter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Lists and counts the tasks that a query matches. */
public final class TaskLister {
    private TaskLister() {}

    public static Stream<Task> list(Engine engine, TaskQuery query) {
        AtomicLong left = new AtomicLong(query.limit());
        return Pages.<Task>stream(last -> {
            long cursor = last == null ? query.startAfter() : last.id();
            List<Task> page = left.get() == 0
                    ? List.of()
                    : engine.read(context -> {
                        List<Long> ids =
                                new TaskFilter(context.transaction, query, context.now).page(cursor, left.get());
                        return context.views(ReadContext.inOrder(ids, context.tasks.read(ids)));
                    });
            left.addAndGet(-page.size());
            return page;
        });
    }

    public static Map<TaskStatus, Long> count(ReadContext context, TaskQuery query) {
        if (query.includesArchived()
                || query.batch().isPresent()
                || !query.labels().isEmpty()
                || query.ids().isPresent()) {
            return Collections.unmodifiableMap(new TaskFilter(context.transaction, query, context.now).count());
        }
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        new StatsQueries(context.transaction).byLane(context.now).forEach((lane, byStatus) -> {
            if (query.lanes().isEmpty() || query.lanes().contains(lane)) {
                byStatus.forEach((status, count) -> {
                    if (query.statuses().isEmpty() || query.statuses().contains(status)) {
                        counts.merge(status, count, Long::sum);
                    }
                });
            }
        });
        return Collections.unmodifiableMap(counts);
    }
}
