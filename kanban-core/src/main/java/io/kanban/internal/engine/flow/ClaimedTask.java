package io.kanban.internal.engine.flow;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import java.util.List;

/** A locked task with its open run, for something that only the holder of the claim may do. */
public record ClaimedTask(TaskRow task, RunRow run) {
    /** Checks the token, and gives the task its row in {@code flows}. Nothing is left to flush. */
    public static ClaimedTask lock(WriteContext write, ClaimRef claim, String purpose) {
        TaskRow task = write.lock(claim.taskId());
        if (claim.token().isEmpty()) {
            throw new ConflictException(
                    "token_required",
                    "only the holder of task " + task.id + "'s claim can use " + purpose,
                    "Give --token or set KANBAN_TOKEN.");
        }
        RunRow run = write.openRun(claim).orElseThrow(() -> WriteContext.claimLost(task, write.now));
        write.requireFormat(2, purpose);
        if (!task.flow.has(FlowState.USED)) {
            Replay.begin(write, task);
            write.tasks.updateReadiness(List.of(task));
        }
        return new ClaimedTask(task, run);
    }
}
