package io.kanban.internal.engine.flow;

import io.kanban.internal.engine.context.SubtaskCounter;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.fast.SignalTable;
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
        SignalTable signals = new SignalTable(write.transaction);
        SignalTable.Standing standing = signals.standing(task.id, task.runCount, name);
        if (standing.sent()) {
            return false;
        }
        signals.insert(task.id, name, write.actor(), write.now, payload);
        write.event(task.id, null, "signalled", Map.of("name", name));
        Replay.begin(write, task);
        if (task.flow.has(FlowState.SUSPENDED) && standing.awaited()) {
            signals.answerWaits(task.id, task.runCount, name, write.now);
            SubtaskCounter.wake(write, task);
        }
        write.tasks.updateReadiness(List.of(task));
        return true;
    }
}
