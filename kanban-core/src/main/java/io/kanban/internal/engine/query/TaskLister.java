package io.kanban.internal.engine.query;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.Pages;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.dao.StatsQueries;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Lists and counts the tasks that a query matches. */
public final class TaskLister {
    private static final int IDS_A_PAGE = 512;

    private TaskLister() {}

    /** The tasks with these rising ids, archived ones too. Each page costs the same, however long the list is. */
    public static Stream<Task> byIds(Engine engine, List<Long> ids) {
        return Pages.<Task>stream(last -> engine.read(context -> {
            List<Long> page = List.of();
            for (int from = last == null ? 0 : Collections.binarySearch(ids, last.id()) + 1;
                    from < ids.size() && page.isEmpty();
                    from += IDS_A_PAGE) {
                TaskQuery next = TaskQuery.builder()
                        .ids(ids.subList(from, Math.min(ids.size(), from + IDS_A_PAGE)))
                        .includeArchived(true)
                        .build();
                page = new TaskFilter(context.transaction, next, context.now).page(0, IDS_A_PAGE);
            }
            return context.views(context.tasks.read(page));
        }));
    }

    public static Stream<Task> list(Engine engine, TaskQuery query) {
        AtomicLong left = new AtomicLong(query.limit());
        return Pages.<Task>stream(last -> {
            long cursor = last == null ? query.startAfter() : last.id();
            List<Task> page = left.get() == 0
                    ? List.of()
                    : engine.read(context -> context.views(page(context, query, cursor, left.get())));
            left.addAndGet(-page.size());
            return page;
        });
    }

    /** A server sends all the rows of an answer at once, so it is first asked how many will fit in memory. */
    private static List<TaskRow> page(ReadContext context, TaskQuery query, long cursor, long most) {
        TaskFilter filter = new TaskFilter(context.transaction, query, context.now);
        if (!context.boardLocation().spansHosts()) {
            return filter.pageOfRows(context.tasks, cursor, most);
        }
        List<Long> ids = filter.page(cursor, most);
        return ReadContext.inOrder(ids, context.tasks.read(ids));
    }

    public static Map<TaskStatus, Long> count(ReadContext context, TaskQuery query) {
        Optional<SetCopy> batch = query.batch()
                .filter(name -> namesOnlyABatch(query))
                .flatMap(name -> context.copyOf(TaskSet.batch(name)));
        if (batch.isPresent()) {
            Map<TaskStatus, Long> counts = StatsQueries.zeroes();
            counts.putAll(SetCopy.counts(batch.get().tasks(), query.includesArchived()));
            return Collections.unmodifiableMap(counts);
        }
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

    private static boolean namesOnlyABatch(TaskQuery query) {
        return query.lanes().isEmpty()
                && query.labels().isEmpty()
                && query.types().isEmpty()
                && query.statuses().isEmpty()
                && query.ids().isEmpty();
    }
}
