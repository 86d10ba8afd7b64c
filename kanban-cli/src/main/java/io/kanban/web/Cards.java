package io.kanban.web;

import io.kanban.Board;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Overviews;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/**
 * Loads tasks and writes them as the page's cards. A card leaves out the large texts, which only the task's panel
 * shows.
 */
final class Cards {
    private static final int EXCERPT = 400;
    private static final int PARENTS_NAMED = 3;

    private Cards() {}

    static void brief(JsonGenerator out, Task task) {
        identity(out.writeStartObject(), task);
        out.writeEndObject();
    }

    static void card(JsonGenerator out, Task task, Board board) {
        Tasks tasks = board.tasks();
        List<Long> parents = parentsOf(task);
        identity(out.writeStartObject(), task);
        out.writeNumberProperty("version", task.version());
        Json.string(out, "type", task.type());
        Json.string(out, "verify", task.verify().map(Cards::excerpt));
        out.writeStringProperty("lane", task.lane());
        out.writeNumberProperty("priority", task.priority());
        Json.strings(out, "labels", task.labels());
        Json.string(out, "batch", task.batch());
        Json.strings(out, "command", task.command().stream().limit(1).toList());
        out.writeBooleanProperty("review", task.review());
        out.writeNumberProperty("attempts", task.attempts());
        out.writeNumberProperty("max_attempts", task.maxAttempts());
        Json.ids(out, "parents", parents.subList(0, Math.min(parents.size(), PARENTS_NAMED)));
        out.writeNumberProperty("parent_count", countParents(board, task));
        Json.string(out, "last_error", task.lastError().map(Cards::excerpt));
        Json.string(out, "result", task.result().map(Cards::excerpt));
        Json.time(out, "not_before", task.notBefore().orElse(null));
        Json.time(out, "updated_at", task.updatedAt());
        Json.time(out, "finished_at", task.finishedAt().orElse(null));
        List<Run> runs = task.status() == TaskStatus.RUNNING ? tasks.runs(task.id()) : List.of();
        if (!runs.isEmpty()) {
            TaskJson.run(out.writeName("run"), runs.get(runs.size() - 1));
        }
        if (task.status() == TaskStatus.RUNNING || task.suspended()) {
            FlowJson.standing(out.writeName("flow"), tasks.flow(task.id()));
        }
        out.writeEndObject();
    }

    /** The board for views lists only the first parents. */
    static long countParents(Board board, Task task) {
        int listed = task.after().size() + task.afterAny().size();
        return listed < Overviews.MOST_RELATIVES
                ? listed
                : BoardInternals.of(board).overviews().countParents(task.id());
    }

    static List<Long> parentsOf(Task task) {
        return Stream.concat(task.after().stream(), task.afterAny().stream()).toList();
    }

    /** The tasks with these ids, archived or not. */
    static List<Task> load(Tasks tasks, Collection<Long> ids) {
        return among(tasks, TaskQuery.builder().includeArchived(true).build(), ids);
    }

    /** The tasks with these ids that match.  */
    static List<Task> among(Tasks tasks, TaskQuery filter, Collection<Long> ids) {
        return tasks.list(filter.toBuilder().ids(ids).build()).toList();
    }

    private static void identity(JsonGenerator out, Task task) {
        out.writeNumberProperty("id", task.id());
        out.writeStringProperty("title", task.title());
        out.writeStringProperty("status", task.status().toString());
    }

    private static String excerpt(String text) {
        return text.codePointCount(0, text.length()) <= EXCERPT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, EXCERPT)) + "…";
    }
}
