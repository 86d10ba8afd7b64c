package io.kanban.web;

import io.kanban.Board;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** Chooses the tasks on the current page of each column, in the order that docs/web.md gives for that column. */
final class ColumnPages {
    private static final int PAGE_SIZE = 40;
    private static final int RECENT_EVENTS = 2_000;
    private static final int RECENT_TASKS = 2 * PAGE_SIZE;

    private final Board board;
    /** The tasks that most lately reached each final status, oldest first. */
    private final Map<TaskStatus, Deque<Long>> finished = new EnumMap<>(TaskStatus.class);

    private long lastEvent;

    ColumnPages(Board board) {
        this.board = board;
    }

    void answer(Exchange call) throws IOException {
        QueryParameters query = call.query();
        TaskQuery scope = query.scope().build();
        SearchMatches matches = SearchMatches.of(board, scope, query.text("q"));
        Map<TaskStatus, Long> counts = matches == null
                ? board.tasks().count(scope)
                : matches.tasks().stream().collect(Collectors.groupingBy(Task::status, Collectors.counting()));
        call.reply(out -> {
            BoardJson.counts(out.writeStartObject(), counts);
            out.writeNumberProperty("page_size", PAGE_SIZE);
            if (matches != null && matches.cut()) {
                out.writeNumberProperty("search_limit", SearchMatches.MOST);
            }
            out.writeObjectPropertyStart("columns");
            for (TaskStatus status : query.statuses()) {
                long count = counts.getOrDefault(status, 0L);
                // A column may have shrunk since its page was turned.
                long page = Math.min(pageOf(query, status), Math.max(0, count - 1) / PAGE_SIZE);
                // If we asked for more tasks than the column has, the store would go on searching for them.
                long end = Math.min(count, (page + 1) * PAGE_SIZE);
                Stream<Task> tasks = matches != null ? matches.in(status).stream() : first(end, scope, status);
                column(out.writeName(status.toString()), page, tasks);
            }
            out.writeEndObject().writeEndObject();
        });
    }

    private void column(JsonGenerator out, long page, Stream<Task> tasks) {
        List<Task> cards = tasks.skip(page * PAGE_SIZE).limit(PAGE_SIZE).toList();
        out.writeStartObject().writeNumberProperty("page", page);
        Json.array(out, "cards", cards, (json, task) -> Cards.card(json, task, board));
        out.writeEndObject();
    }

    /** The parameter reads {@code ready:2}. */
    private static long pageOf(QueryParameters query, TaskStatus status) {
        String prefix = status + ":";
        return query.all("page").stream()
                .filter(given -> given.startsWith(prefix))
                .mapToLong(
                        given -> RequestArguments.whole("page", given.substring(prefix.length()), 0, Integer.MAX_VALUE))
                .findFirst()
                .orElse(0);
    }

    /** At least the first {@code wanted} tasks of a column. */
    private Stream<Task> first(long wanted, TaskQuery scope, TaskStatus status) {
        if (wanted == 0) {
            return Stream.empty();
        }
        TaskQuery column = scope.toBuilder().status(status).build();
        if (status == TaskStatus.READY) {
            List<Long> queue = BoardInternals.of(board)
                    .queue(scope.toBuilder().limit(wanted).build());
            Map<Long, Task> ready = Cards.among(board.tasks(), column, queue).stream()
                    .collect(Collectors.toMap(Task::id, Function.identity()));
            return queue.stream().map(ready::get).filter(Objects::nonNull);
        }
        TaskQuery.Builder page = column.toBuilder().limit(wanted);
        if (!status.isFinal()) {
            return board.tasks()
                    .list(page.newestFirst(status == TaskStatus.TRIAGE).build());
        }
        // The store lists by id, which would bury an old task that has just finished.
        List<Task> lately = Cards.among(board.tasks(), column, latelyFinished(status)).stream()
                .sorted(Comparator.comparing((Task task) -> task.finishedAt().orElse(Instant.MIN))
                        .thenComparing(Task::id)
                        .reversed())
                .toList();
        if (lately.size() >= wanted) {
            return lately.stream();
        }
        Set<Long> shown = lately.stream().map(Task::id).collect(Collectors.toSet());
        return Stream.concat(
                lately.stream(),
                board.tasks().list(page.newestFirst(true).build()).filter(task -> !shown.contains(task.id())));
    }

    private synchronized List<Long> latelyFinished(TaskStatus wanted) {
        long from = Math.max(lastEvent, board.events().latestId() - RECENT_EVENTS);
        board.events().since(from).limit(2L * RECENT_EVENTS).forEachOrdered(event -> {
            lastEvent = event.id();
            for (TaskStatus status : TaskStatus.values()) {
                if (status.isFinal() && status.toString().equals(event.data().get("status"))) {
                    Deque<Long> ids = finished.computeIfAbsent(status, unused -> new ArrayDeque<>());
                    event.taskId().ifPresent(ids::addLast);
                    if (ids.size() > RECENT_TASKS) {
                        ids.removeFirst();
                    }
                }
            }
        });
        return List.copyOf(finished.getOrDefault(wanted, new ArrayDeque<>()));
    }
}
