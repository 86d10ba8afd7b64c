package io.kanban.internal.engine.runs;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.RetryPolicy;
import io.kanban.internal.text.Checks;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Ends an open run, and moves its task. Every outcome passes through here. */
public final class RunFinisher {
    private RunFinisher() {}

    public static void settle(WriteContext write, TaskRow task, RunRow run, RunEnd ending) {
        settle(write, task, run, ending, write.now, false);
    }

    /**
     * A dispatched run goes on holding its task until its dispatcher has seen its processes end, and a library
     * worker's run until its handler has returned.
     *
     * @param pauseFrom when a back-off starts
     * @param forced whether an operator overrode the claim, which also overrides review
     */
    public static void settle(
            WriteContext write, TaskRow task, RunRow run, RunEnd ending, long pauseFrom, boolean forced) {
        RunOutcome outcome = ending.outcome();
        if (forced || outcome != RunOutcome.COMPLETED) {
            write.transaction.dialect().yieldToArrivedCompletion(task.id);
        }
        run.outcome = outcome.text();
        run.error = ending.error();
        run.endedAt = Math.max(write.now, run.startedAt); // This write may have waited for the claim.
        run.holding = run.holding && (run.dispatched || (run.isSupervised() && handlerMayRun(write, run)));
        run.overruled = forced || outcome == RunOutcome.CANCELLED;
        write.save(run);
        if (run.reported && outcome != RunOutcome.COMPLETED) {
            task.result = null;
        }
        conclude(write, task, run.id, ending, pauseFrom, forced, new HashMap<>());
    }

    private static boolean handlerMayRun(WriteContext write, RunRow run) {
        boolean died = run.process != null
                && run.hostId.equals(write.boardLocation().hostId())
                && LostRunReclaimer.isDead(run.process);
        return run.leaseExpiresAt > write.now && !died;
    }

    /** Moves a task as if a run had ended so. The run is null when a person moves a card. It adds to the details of the event. */
    public static void conclude(
            WriteContext write,
            TaskRow task,
            @Nullable Long runId,
            RunEnd ending,
            long pauseFrom,
            boolean forced,
            Map<String, Object> details) {
        double chance = ThreadLocalRandom.current().nextDouble();
        TaskStatus to = RetryPolicy.settle(task, write.lane(task.lane()), ending, write.now, pauseFrom, chance);
        if (forced) {
            details.put("forced", true);
        }
        String error = ending.error() == null && to == TaskStatus.BLOCKED ? task.lastError : ending.error();
        if (error != null) {
            details.put(to == TaskStatus.BLOCKED ? "reason" : "error", Checks.storable(error, Checks.MAX_LINE_CHARS));
        }
        write.move(
                task,
                forced && to == TaskStatus.REVIEW ? TaskStatus.DONE : to,
                ending.outcome().text(),
                runId,
                details);
        if (task.status() == TaskStatus.DONE && DeliveryNames.isDeliveryKey(task.definition.key)) {
            // Nobody needs to see a hook's delivery that went well.
            write.count(task, -1);
            task.archived = true;
        }
    }
}
