package io.kanban.web;

import io.kanban.Board;
import io.kanban.InvalidInputException;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the page's search box finds, best first.
 *
 * @param cut whether there are more than {@link #MOST}
 */
record SearchMatches(List<Task> tasks, boolean cut) {
    static final int MOST = 500;

    /** Null if nothing is being searched for. An id or a key finds its task; {@code #7} finds nothing else. */
    static @Nullable SearchMatches of(Board board, TaskQuery scope, @Nullable String words) {
        if (words == null || words.isBlank()) {
            return null;
        }
        boolean onlyId = words.matches("#\\d+");
        Map<Long, Task> found = new LinkedHashMap<>();
        named(board, onlyId ? words.substring(1) : words).stream()
                .flatMap(task -> Cards.among(board.tasks(), scope, List.of(task.id())).stream())
                .forEach(task -> found.put(task.id(), task));
        if (!onlyId) {
            board.maintenance()
                    .search(words, scope.toBuilder().limit(MOST + 1).build())
                    .forEach(hit -> found.putIfAbsent(hit.task().id(), hit.task()));
        }
        return new SearchMatches(found.values().stream().limit(MOST).toList(), found.size() > MOST);
    }

    private static Optional<Task> named(Board board, String idOrKey) {
        try {
            return board.tasks().find(idOrKey);
        } catch (InvalidInputException neitherIdNorKey) {
            return Optional.empty();
        }
    }

    List<Task> in(TaskStatus status) {
        return tasks.stream().filter(task -> task.status() == status).toList();
    }
}
