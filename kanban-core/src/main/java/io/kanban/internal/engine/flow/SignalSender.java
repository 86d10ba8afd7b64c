package io.kanban.internal.engine.flow;

import io.kanban.internal.engine.context.SubtaskCounter;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.flow.WaitDao;
import io.kanban.internal.text.Checks;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores a signal with its task, and wakes the task if it waits for that signal. */
public final class SignalSender {
    private SignalSender() {}

    /**
     * Returns false if the task has a signal of this name already. A suspension holds the task's lock too, so it either
     * sees the signal or is seen here.
     */
    public static boolean send(WriteContext write, long taskId, String name, @Nullable String payload) {
        Checks.name("signal", name);
        if (payload != null) {
            Checks.text("payload", payload);
        }
        TaskRow task = write.lock(taskId);
        write.requireFormat(2, "a signal");
        WaitDao waits = write.transaction.dao(WaitDao.class);
        if (waits.insertSignal(task.id, name, write.actor(), write.now, payload) == 0) {
            return false;
        }
        write.event(task.id, null, "signalled", Map.of("name", name));
        Replay.begin(write, task);
        if (task.flow.has(FlowState.SUSPENDED)
                && waits.pending(task.id, task.runCount).stream().anyMatch(wait -> name.equals(wait.signal()))) {
            SubtaskCounter.wake(write, task);
        }
        write.tasks.updateReadiness(List.of(task));
        return true;
    }
}
