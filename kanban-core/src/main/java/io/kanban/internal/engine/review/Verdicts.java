package io.kanban.internal.engine.review;

import io.kanban.Approval;
import io.kanban.ConflictException;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.Replay;
import io.kanban.internal.engine.runs.EarlierResults;
import io.kanban.internal.engine.tasks.TaskEditor;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.merge.MergeDao;
import io.kanban.internal.text.Checks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies a reviewer's verdict to tasks: approval, with or without a merge, or a request for changes. */
public final class Verdicts {
    /** The field of an event that holds the commit which the reviewer saw. */
    static final String REVIEWED = "reviewed";

    private final WriteContext write;

    Verdicts(WriteContext write) {
        this.write = write;
    }

    /**
     * A task's worktree as it was read just before this transaction.
     *
     * @param version the task's version at that time
     */
    record Work(long version, WorktreeState worktree, String target) {}

    /** Ends the approval of a task whose merge has failed. The caller then ends the merge's run. */
    public static void sendBack(WriteContext write, TaskRow task) {
        write.transaction.dao(MergeDao.class).end(task.id, "sent_back");
        write.event(task.id, null, "approval_ended", EarlierResults.keep(write, task));
        Replay.endIfSucceeded(write, task);
    }

    /** Throws unless a reviewer may approve the task now. */
    static void requireApprovable(ReadContext context, TaskRow task) {
        if (task.status() == TaskStatus.REVIEW) {
            return;
        }
        Optional<MergeRow> merge = QueuedMerges.of(context, task);
        if (merge.isEmpty()) {
            throw WriteContext.wrongStatus(task, context.now, "not in review", null);
        }
        if (task.status() != TaskStatus.BLOCKED || isMerging(context, task)) {
            throw WriteContext.wrongStatus(
                    task,
                    context.now,
                    "and is already approved to merge into " + merge.get().target(),
                    null);
        }
    }

    /** Throws unless a reviewer may send the task back now. */
    static void requireReturnable(ReadContext context, TaskRow task) {
        if (task.status() == TaskStatus.REVIEW) {
            return;
        }
        if (task.status().isFinal() || QueuedMerges.of(context, task).isEmpty()) {
            throw WriteContext.wrongStatus(task, context.now, "not in review", null);
        }
        if (isMerging(context, task)) {
            throw WriteContext.wrongStatus(task, context.now, "and is being merged", "To stop that, use cancel.");
        }
    }

    /** {@code work} has an entry for each task if the approval is to merge. */
    void approve(List<Long> ids, Approval approval, Map<Long, Work> work) {
        if (approval.merges()) {
            write.requireFormat(2, "the merge queue");
        }
        for (TaskRow task : write.lockAll(ids)) {
            requireApprovable(write, task);
            approval.comment().ifPresent(text -> write.comment(task.id, text));
            task.lastError = null;
            if (approval.merges()) {
                enqueue(task, Objects.requireNonNull(work.get(task.id)), approval.squash());
            } else {
                write.move(task, TaskStatus.DONE, "approved", null, Map.of());
            }
        }
    }

    void requestChanges(long id, String reason, String comment, @Nullable String reviewed) {
        TaskRow task = write.lock(id);
        requireReturnable(write, task);
        QueuedMerges.withdraw(write, task);
        Map<String, Object> details = EarlierResults.keep(write, task);
        details.put("reason", Checks.storable(reason, Checks.MAX_LINE_CHARS));
        if (reviewed != null) {
            details.put(REVIEWED, reviewed);
        }
        write.comment(id, comment);
        Replay.endIfSucceeded(write, task);
        task.lastError = null;
        write.move(task, Readiness.derive(task, write.now), "changes_requested", null, details);
    }

    private void enqueue(TaskRow task, Work work, boolean squash) {
        TaskEditor.requireVersion(task.id, task.version, work.version());
        if (!write.hasCommand(task) || !QueuedMerges.mayHave(write, task)) {
            throw new ConflictException(
                    "no_worktree",
                    "task " + task.id + " no longer has a command and a worktree, so no dispatcher would merge it",
                    null);
        }
        requireBaseAccepted(task);
        WorktreeState worktree = work.worktree();
        MergeDao merges = write.transaction.dao(MergeDao.class);
        merges.delete(task.id);
        merges.insert(
                new MergeRow(
                        task.id,
                        MergeRow.QUEUED,
                        worktree.repository(),
                        work.target(),
                        worktree.head(),
                        squash,
                        write.now,
                        null,
                        null),
                squash ? 1 : 0);
        task.freeReturns = 0;
        write.move(
                task,
                Readiness.derive(task, write.now),
                "approved",
                null,
                Map.of("into", work.target(), "squash", squash, REVIEWED, worktree.head()));
    }

    /** A branch carries the commits of the task that it started from, which must not land without their own verdict. */
    private void requireBaseAccepted(TaskRow task) {
        List<Long> base = task.definition.baseTask().map(Checks::id).stream().toList();
        for (TaskRow other : write.tasks.read(base)) {
            if (other.status() != TaskStatus.DONE
                    && write.transaction
                            .dao(MergeDao.class)
                            .find(other.id)
                            .filter(MergeRow::isQueued)
                            .isEmpty()) {
                throw new ConflictException(
                        "base_not_done",
                        "task " + task.id + " would bring along the commits of task " + other.id + ", which is "
                                + other.statusAt(write.now),
                        "Approve that task first.");
            }
        }
    }

    private static boolean isMerging(ReadContext context, TaskRow task) {
        RunRow run = context.runs.holdingOf(List.of(task.id)).get(task.id);
        return run != null && MergeRow.isMerge(run);
    }
}
