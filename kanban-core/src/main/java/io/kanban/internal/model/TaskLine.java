package io.kanban.internal.model;

import io.kanban.Task;
import io.kanban.TaskStatus;
import java.time.Instant;
import java.util.List;

/** What a list shows of a task. It takes a fraction of the time that reading the whole task does. */
public record TaskLine(
        long id,
        TaskStatus status,
        String lane,
        int priority,
        Instant createdAt,
        String title,
        List<String> labels,
        boolean archived) {
    public static TaskLine of(Task task) {
        return new TaskLine(
                task.id(),
                task.status(),
                task.lane(),
                task.priority(),
                task.createdAt(),
                task.title(),
                task.labels(),
                task.archived());
    }
}
