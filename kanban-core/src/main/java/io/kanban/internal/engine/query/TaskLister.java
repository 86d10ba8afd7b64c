package io.kanban.internal.engine.query;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.Pages;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.TaskLine;
import io.kanban.internal.store.dao.StatsQueries;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.store.dao.TaskPages;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and counts the tasks that a query matches. */
public final class TaskLister {
    private static final int IDS_A_PAGE = 512;

    private interface PageReader<T> {
        List<T> read(ReadContext context, TaskFilter filter, long cursor, long most);
    }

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
        return Pages.stream(pagesOfTasks(engine, query));
    }

    /** Like {@link #list}, for a caller that will take every task. */
    public static Stream<Task> listAhead(Engine engine, TaskQuery query) {
        return Pages.readingAhead(pagesOfTasks(engine, query));
    }

    public static Stream<TaskLine> lines(Engine engine, TaskQuery query) {
        if (engine.store().boardLocation().spansHosts()) {
            return listAhead(engine, query).map(TaskLine::of);
        }
        return Pages.readingAhead(pages(
                engine,
                query,
                TaskLine::id,
                (context, filter, cursor, most) -> new TaskPages(filter, cursor, most).lines()));
    }

    /** A server sends all the rows of an answer at once, so it is first asked how many will fit in memory. */
    private static Function<@Nullable Task, List<Task>> pagesOfTasks(Engine engine, TaskQuery query) {
        return pages(engine, query, Task::id, (context, filter, cursor, most) -> {
            if (!context.boardLocation().spansHosts()) {
                return context.views(new TaskPages(filter, cursor, most).rows(context.tasks));
            }
            List<Long> ids = filter.page(cursor, most);
            return context.views(ReadContext.inOrder(ids, context.tasks.read(ids)));
        });
    }

    private static <T> Function<@Nullable T, List<T>> pages(
            Engine engine, TaskQuery query, ToLongFunction<T> id, PageReader<T> reader) {
        AtomicLong left = new AtomicLong(query.limit());
        return last -> {
            long cursor = last == null ? query.startAfter() : id.applyAsLong(last);
            List<T> page = left.get() == 0
                    ? List.of()
                    : engine.read(context -> reader.read(
                            context, new TaskFilter(context.transaction, query, context.now), cursor, left.get()));
            left.addAndGet(-page.size());
            return page;
        };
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
