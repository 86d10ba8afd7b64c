package io.kanban.internal.engine.context;

import io.kanban.ClaimLostException;
import io.kanban.Comment;
import io.kanban.ConflictException;
import io.kanban.TaskStatus;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ClockSteps;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.StateMachine;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.CommentDao;
import io.kanban.internal.store.fast.GroupTable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a use case works with in a write transaction. It collects the changed rows; {@link #flush} writes them, and then
 * updates the descendants of the tasks that moved. A row that was loaded before a flush is stale after it, and must not
 * be saved again.
 */
public final class WriteContext extends ReadContext {
    public final LockTime lockTime;

    private final Map<Long, TaskRow> changedTasks = new LinkedHashMap<>();
    private final Map<Long, RunRow> changedRuns = new LinkedHashMap<>();
    final Cascade cascade = new Cascade();
    private final Deque<Runnable> followUps = new ArrayDeque<>(0);
    private boolean followingUp;
    private String actor;

    WriteContext(Engine engine, Transaction transaction, LockTime lockTime) {
        super(engine, transaction);
        this.lockTime = lockTime;
        actor = engine.actor();
    }

    /** Whom this write's events name. */
    public String actor() {
        return actor;
    }

    /** Does work that somebody else asked for, so that its events name them. */
    public void onBehalfOf(String other, Runnable work) {
        String own = actor;
        actor = other;
        try {
            work.run();
        } finally {
            actor = own;
        }
    }

    public static ConflictException wrongStatus(TaskRow task, long now, String wanted, @Nullable String hint) {
        TaskStatus status = task.statusAt(now);
        boolean place = status == TaskStatus.TRIAGE || status == TaskStatus.REVIEW;
        return new ConflictException(
                "wrong_status", "task " + task.id + (place ? " is in " : " is ") + status + ", " + wanted, hint);
    }

    public static ClaimLostException claimLost(TaskRow task, long now) {
        String state = task.status() == TaskStatus.RUNNING
                ? "running under another claim"
                : task.statusAt(now).toString();
        return new ClaimLostException("the token for task " + task.id + " is not current: the task is " + state);
    }

    /**
     * Call it before using anything that this format added. On an older board it does not return: the write is rolled
     * back, the board is upgraded, and the use case runs again.
     *
     * @param purpose what needs the format, to follow "for" in the user's notice
     */
    public void requireFormat(int format, String purpose) {
        if (transaction.format() < format) {
            throw new FormatNeeded(format, purpose);
        }
    }

    public TaskRow lock(long id) {
        return lockAll(List.of(id)).get(0);
    }

    public List<TaskRow> lockAll(Collection<Long> ids) {
        return inOrder(ids, tasks.lock(ids));
    }

    /** Moves a task, saves it, and appends the event with its new status. */
    public void move(TaskRow task, TaskStatus to, String eventKind, @Nullable Long runId, Map<String, ?> details) {
        if (to.isFinal() && to != TaskStatus.SKIPPED) {
            QueuedMerges.withdraw(this, task);
        }
        setStatus(task, to);
        save(task);
        transaction.eventBuffer().appendMove(task.id, runId, eventKind, actor, now, to, details);
    }

    /** Moves a task, keeps the counters, and notes what its children must hear. The caller writes the row. */
    public void setStatus(TaskRow task, TaskStatus to) {
        ParentState from = ParentState.of(task);
        if (task.retryAt != null) {
            // The task's time of change is about to be replaced, and with it the only sign of a clock step.
            ClockSteps.followPause(task, transaction.now());
        }
        count(task, -1);
        StateMachine.move(task, to, now);
        count(task, 1);
        cascade.note(task, from);
    }

    /** Adds the task to its counter ({@code sign} 1), or takes it off (-1). */
    public void count(TaskRow task, int sign) {
        if (!task.archived) {
            transaction.eventBuffer().count(task.lane(), task.status(), sign);
        }
    }

    public void save(TaskRow task) {
        if (changedTasks.put(task.id, task) == null) {
            touch(task);
        }
    }

    /** Marks a task as changed. The caller writes the row. */
    public void touch(TaskRow task) {
        task.version++;
        task.updatedAt = now;
    }

    public void save(RunRow run) {
        changedRuns.put(run.id, run);
    }

    public void event(@Nullable Long taskId, @Nullable Long runId, String kind, Map<String, ?> data) {
        transaction.eventBuffer().append(taskId, runId, kind, actor, now, data);
    }

    /** Adds a comment and its event. The caller holds the task's lock. */
    public Comment comment(long id, String text) {
        Comment comment = transaction.dao(CommentDao.class).add(id, actor, text, now);
        event(id, null, "commented", Map.of("comment_id", comment.id()));
        return comment;
    }

    /** Puts off work that flushes, which would make the rows that the caller still holds stale. */
    public void afterFlush(Runnable work) {
        followUps.add(work);
    }

    public void flush() {
        reopenLanes();
        runs.update(changedRuns.values());
        changedRuns.clear();
        tasks.updateState(changedTasks.values());
        changedTasks.clear();
        cascade.run(this);
        if (!followingUp) {
            followingUp = true;
            while (!followUps.isEmpty()) {
                followUps.remove().run();
            }
            followingUp = false;
        }
    }

    /** Tells the tasks that wait for a slot in a lane of the runs that have stopped holding one. */
    private void reopenLanes() {
        Set<String> freedLanes = new HashSet<>();
        for (RunRow run : changedRuns.values()) {
            if (run.storedAsHolding && !run.holding && transaction.format() >= 2 && lane(run.lane).limit != null) {
                freedLanes.add(Limiters.lane(run.lane));
            }
        }
        if (!freedLanes.isEmpty()) {
            new GroupTable(transaction).reopen(freedLanes);
        }
    }

    /** A write needs every parent, and what it sees may yet be rolled back. */
    @Override
    public boolean isForViews() {
        return false;
    }
}
