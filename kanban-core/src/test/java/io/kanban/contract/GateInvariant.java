package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Task;
import io.kanban.TaskStatus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * No unforced move starts or completes a task ahead of its parents, or ends one without its review. This judges the
 * real board alone, so it holds even if the model shares a mistake with the engine.
 */
final class GateInvariant {
    private static final Set<TaskStatus> STARTED = Set.of(TaskStatus.RUNNING, TaskStatus.REVIEW, TaskStatus.DONE);

    private Map<Long, Task> before = Map.of();

    void check(BoardModel.Move move, List<Task> tasks) {
        Map<Long, Task> after = tasks.stream().collect(Collectors.toMap(Task::id, task -> task));
        for (Task task : tasks) {
            Task earlier = before.get(task.id());
            if (move == BoardModel.Move.FORCE_COMPLETE || earlier == null || !STARTED.contains(task.status())) {
                continue;
            }
            String fault = move + " took task " + task.id() + " past ";
            // A claim can settle a lapsed run and start the next at once, which shows only in the attempts.
            if (!STARTED.contains(earlier.status()) || task.attempts() != earlier.attempts()) {
                task.after()
                        .forEach(id ->
                                assertEquals(TaskStatus.DONE, after.get(id).status(), fault + id));
                task.afterAny().forEach(id -> assertTrue(after.get(id).status().isFinal(), fault + id));
            }
            if (task.review() && task.status() == TaskStatus.DONE && earlier.status() != TaskStatus.DONE) {
                assertEquals(BoardModel.Move.APPROVE, move, fault + "its review");
            }
        }
        before = after;
    }
}
