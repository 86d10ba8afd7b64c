package io.kanban.internal.engine.tasks;

import io.kanban.RetryOptions;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.Replay;
import io.kanban.internal.engine.flow.SubtaskTree;
import io.kanban.internal.engine.runs.EarlierResults;
import io.kanban.internal.engine.runs.RunFinisher;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes of status that a person asks for, such as promote, cancel and retry. */
public final class OperatorMoves {
    private final WriteContext write;

    public OperatorMoves(WriteContext write) {
        this.write = write;
    }

    public void promote(List<Long> ids) {
        for (TaskRow task : write.lockAll(ids)) {
            require(task, TaskStatus.TRIAGE, "not in triage");
            returnToQueue(task, "promoted", Map.of());
        }
    }

    public void unblock(List<Long> ids, @Nullable String comment) {
        for (TaskRow task : write.lockAll(ids)) {
            require(task, TaskStatus.BLOCKED, "not blocked");
            if (comment != null) {
                write.comment(task.id, comment);
            }
            task.freeReturns = 0;
            task.lastError = null;
            returnToQueue(task, "unblocked", Map.of());
        }
    }

    public void cancel(List<Long> ids) {
        SubtaskTree.lockBeforeCancel(write, ids);
        List<TaskRow> tasks = write.lockAll(ids);
        Map<Long, RunRow> runs = write.runs.holdingOf(ids);
        for (TaskRow task : tasks) {
            RunRow run = runs.get(task.id);
            boolean lingers = run != null && !run.isOpen() && !run.overruled;
            if (run != null && lingers) {
                run.overruled = true;
                write.save(run);
                write.event(task.id, run.id, "overruled", Map.of());
            }
            if (task.status().isFinal()) {
                if (!lingers && !SubtaskTree.anyUnfinishedBelow(write, task)) {
                    throw WriteContext.wrongStatus(task, write.now, "so there is nothing to cancel", null);
                }
            } else if (run != null && run.isOpen()) {
                RunFinisher.settle(write, task, run, RunEnd.of(RunOutcome.CANCELLED, null));
            } else {
                write.move(task, TaskStatus.CANCELLED, "cancelled", null, Map.of());
            }
            if (task.flow.has(FlowState.USED)) {
                write.afterFlush(() -> SubtaskTree.cancelBelow(write, task.id));
            }
        }
    }

    public void retry(List<Long> ids, RetryOptions options) {
        if (options.isFresh()) {
            SubtaskTree.lockBeforeCancel(write, ids);
        }
        List<Long> skipped = new ArrayList<>();
        for (TaskRow task : write.lockAll(ids)) {
            if (!task.status().isFinal()) {
                throw WriteContext.wrongStatus(task, write.now, "and only a task that has ended can be retried", null);
            }
            if (task.status() == TaskStatus.DONE && !options.isForced()) {
                throw WriteContext.wrongStatus(
                        task, write.now, "so it is not retried by accident", "Add --force to run it again.");
            }
            if (task.status() == TaskStatus.SKIPPED) {
                skipped.add(task.id);
            }
            rerun(task, options);
        }
        // Only after the cascade is it known whether a parent among the ids has restored a skipped task.
        write.flush();
        for (TaskRow task : write.tasks.readOutlines(skipped)) {
            if (task.status() == TaskStatus.SKIPPED) {
                throw WriteContext.wrongStatus(
                        task,
                        write.now,
                        "because a parent that it needs did not succeed",
                        "Retry that parent, or unlink it: `kanban why " + task.id + "` names it.");
            }
        }
    }

    /** Queues a task that has ended, or is in review, with all of its attempts. The caller holds its lock. */
    public void rerun(TaskRow task, RetryOptions options) {
        Map<String, Object> details = EarlierResults.keep(write, task);
        if (task.status() == TaskStatus.DONE) {
            details.put("forced", true);
        }
        if (task.archived) {
            // It comes back into sight even if a parent makes it skipped at once.
            task.archived = false;
            write.count(task, 1);
        }
        task.attempts = 0;
        task.freeReturns = 0;
        task.lastError = null;
        task.result = null;
        if (options.isFresh()) {
            details.put("fresh", true);
        }
        QueuedMerges.withdraw(write, task);
        Replay.retry(write, task, options.isFresh());
        returnToQueue(task, "retried", details);
    }

    public void archive(List<Long> ids) {
        for (TaskRow task : write.lockAll(ids)) {
            if (!task.status().isFinal()) {
                throw WriteContext.wrongStatus(
                        task, write.now, "and only a task that has ended can be archived", "Cancel it first.");
            }
            if (!task.archived) {
                write.count(task, -1);
                task.archived = true;
                write.save(task);
                write.event(task.id, null, "archived", Map.of());
            }
        }
    }

    private void returnToQueue(TaskRow task, String eventKind, Map<String, ?> details) {
        write.move(task, Readiness.derive(task, write.now), eventKind, null, details);
    }

    private void require(TaskRow task, TaskStatus status, String otherwise) {
        if (task.status() != status) {
            throw WriteContext.wrongStatus(task, write.now, otherwise, null);
        }
    }
}
