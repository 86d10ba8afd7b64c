package io.kanban.internal.engine.flow;

import io.kanban.internal.engine.context.SubtaskCounter;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.StepDao;
import io.kanban.internal.store.flow.SubtaskDao;
import io.kanban.internal.store.flow.WaitDao;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides what a later run of a task replays. Steps, answers and subtasks belong to a <i>round</i>, which lasts until
 * the task succeeds or is retried afresh. They stay on view after a success, until the task is made to run again.
 *
 * <p>Each method takes a locked task, whose row the caller writes.
 */
public final class Replay {
    private Replay() {}

    static void begin(WriteContext write, TaskRow task) {
        if (!task.flow.has(FlowState.USED)) {
            write.transaction.dao(FlowDao.class).create(task.id);
            task.flow.set(FlowState.USED, true);
        }
    }

    /**
     * For a task that is to run again. Its unfinished subtasks stay its subtasks, because the next run may not spawn
     * them again, and its dependants must not start without them. If it does, see {@link #forgetReplaced}.
     */
    public static void endIfSucceeded(WriteContext write, TaskRow task) {
        if (task.flow.has(FlowState.SUCCEEDED)) {
            SubtaskDao subtasks = write.transaction.dao(SubtaskDao.class);
            Set<Long> forgotten = new TreeSet<>(subtasks.all(task.id));
            subtasks.deleteEnded(task.id);
            subtasks.markAsOfEarlierRound(task.id);
            subtasks.all(task.id).forEach(forgotten::remove);
            beginRound(write, task);
            write.afterFlush(() -> SubtaskTree.leaveBatch(write, List.copyOf(forgotten)));
        }
    }

    /**
     * For a task that is retried. The subtasks that were cancelled with it come back, since spawning them again would
     * only find them. A fresh start forgets everything, also the signals, and cancels the unfinished subtasks, which
     * would otherwise run beside their replacements.
     */
    public static void retry(WriteContext write, TaskRow task, boolean fresh) {
        if (!task.flow.has(FlowState.USED)) {
            return;
        }
        if (fresh) {
            SubtaskDao subtasks = write.transaction.dao(SubtaskDao.class);
            List<Long> unfinished = subtasks.unfinishedOrSpawners(task.id);
            List<Long> forgotten = subtasks.all(task.id);
            subtasks.deleteAll(task.id);
            write.transaction.dao(WaitDao.class).deleteSignals(task.id);
            beginRound(write, task);
            write.afterFlush(() -> SubtaskTree.cancelWithSubtasks(write, unfinished));
            write.afterFlush(() -> SubtaskTree.leaveBatch(write, forgotten));
        } else {
            endIfSucceeded(write, task);
            write.afterFlush(() -> SubtaskTree.restoreBelow(write, List.of(task.id)));
        }
    }

    /**
     * Forgets the subtasks of earlier rounds that are about to be spawned anew, or their results would count twice. It
     * writes the spawner's row itself, and returns the subtasks for {@link #cancelReplaced}.
     */
    public static List<Long> forgetReplaced(WriteContext write, TaskRow spawner, Set<String> fingerprints) {
        SubtaskDao subtasks = write.transaction.dao(SubtaskDao.class);
        List<Long> replaced = subtasks.ofEarlierRounds(fingerprints);
        if (replaced.isEmpty()) {
            return replaced;
        }
        SubtaskCounter.add(write, spawner, subtasks.countAmong(replaced).negated());
        subtasks.delete(replaced);
        // A subtask that is ending holds its own lock and waits for its spawner's, so waiting for it would deadlock.
        return subtasks.lockTasks(replaced, write.transaction.dialect().forUpdateSkipLocked());
    }

    /** Cancels forgotten subtasks, which would otherwise run beside their replacements. */
    public static void cancelReplaced(WriteContext write, List<Long> replaced) {
        write.afterFlush(() -> SubtaskTree.cancelWithSubtasks(write, replaced));
        write.afterFlush(() -> SubtaskTree.leaveBatch(write, replaced));
    }

    private static void beginRound(WriteContext write, TaskRow task) {
        Transaction transaction = write.transaction;
        transaction.dao(StepDao.class).deleteAll(task.id);
        transaction.dao(WaitDao.class).deleteWaits(task.id);
        FlowDao flows = transaction.dao(FlowDao.class);
        flows.deleteProgress(task.id);
        FlowDao.Counts counts = transaction.dao(SubtaskDao.class).count(task.id);
        flows.beginRound(task.id, counts);
        SubtaskCounter.follow(write, task, counts);
        task.flow.set(FlowState.SUCCEEDED, false);
    }
}
