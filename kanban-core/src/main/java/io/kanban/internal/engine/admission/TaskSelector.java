package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.admission.StartCondition.Kind;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.fast.QueueSnapshot;
import io.kanban.internal.store.fast.ReadyQueue;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Picks the best tasks that meet every {@link StartCondition}, by merging the queues of ready tasks of the lanes. In a
 * write, it also locks the tasks that it picks.
 */
public final class TaskSelector {
    /** Bounds what is read from each of several queues, since most of it will not be taken. */
    private static final int SHARED_PAGE = 16;

    private final ReadContext context;
    private final ClaimFilter filter;
    private final Admission admission;
    private final List<ReadyQueue> queues = new ArrayList<>();
    private boolean worthWaiting;
    private long lookAgainAt = Long.MAX_VALUE;

    public TaskSelector(ReadContext context, ClaimFilter filter, QueueSnapshot snapshot) {
        this.context = context;
        this.filter = filter;
        // Where writers overlap, a cancel may commit after the snapshot was read, so a dispatcher always checks.
        // For other claimers, the unique index on holding runs is the guard.
        boolean mayLinger = snapshot.anyLingering()
                || (filter.dispatcher() && context.transaction.dialect().writersOverlap());
        admission = new Admission(context, filter, mayLinger);
        for (String name : snapshot.readyLanes()) {
            LaneRow lane = context.lane(name);
            if (filter.covers(name) && isOpen(lane)) {
                addQueues(lane);
            }
        }
    }

    /** Whether the lane will start tasks again without anybody changing its settings. */
    public boolean isOpen(LaneRow lane) {
        return admission.checkLane(Kind.LASTING, lane) == null;
    }

    /** Whether {@link #pick} passed over a task whose obstacle will go away by itself. It is known only in a read. */
    public boolean worthWaiting() {
        return worthWaiting;
    }

    /** The first time at which an obstacle that {@link #pick} met ends, or {@link Long#MAX_VALUE} if none has one. */
    public long lookAgainAt() {
        return lookAgainAt;
    }

    /** Up to {@code starting} tasks, and then up to {@code prefetching} more for as long as they are safe to prefetch. */
    public List<TaskRow> pick(int starting, int prefetching) {
        int wanted = (int) Math.min(Integer.MAX_VALUE, (long) starting + prefetching);
        Dialect dialect = context.transaction.dialect();
        boolean locking = context instanceof WriteContext && dialect.writersOverlap();
        // Locking the heads of several queues would hide from other claimers the tasks that this one leaves.
        boolean lockAsRead = locking && queues.size() == 1;
        for (ReadyQueue queue : queues) {
            queue.prepare(
                    queues.size() == 1 ? wanted : Math.min(wanted, SHARED_PAGE),
                    lockAsRead ? dialect.forUpdateSkipLocked() : "");
        }
        List<TaskRow> picked = new ArrayList<>();
        while (picked.size() < wanted) {
            ReadyQueue queue = bestQueue();
            TaskRow task = queue == null ? null : queue.peek();
            if (queue == null || task == null || (picked.size() >= starting && !safeToPrefetch(task))) {
                break;
            }
            queue.advance();
            TaskRow current = locking && !lockAsRead ? lockIfUnchanged(task) : task;
            if (current != null && mayStart(current, queue)) {
                admission.admit(current);
                picked.add(current);
            }
        }
        return picked;
    }

    private void addQueues(LaneRow lane) {
        for (String taker : filter.takers()) {
            if (filter.covers(lane, taker)) {
                queues.add(new ReadyQueue(context.transaction, lane.name, taker, filter.batch()));
            }
        }
    }

    private @Nullable ReadyQueue bestQueue() {
        ReadyQueue best = null;
        TaskRow bestHead = null;
        for (Iterator<ReadyQueue> each = queues.iterator(); each.hasNext(); ) {
            ReadyQueue queue = each.next();
            Obstacle obstacle = admission.checkLane(Kind.TEMPORARY, context.lane(queue.lane()));
            int pagesBefore = queue.pagesRead();
            TaskRow head = obstacle == null || !(context instanceof WriteContext) ? queue.peek() : null;
            if (queue.pagesRead() != pagesBefore
                    && context.transaction.dialect().writersOverlap()) {
                admission.forgetUnlockedReads(); // The new page may show what a cancel has readied since.
            }
            if (head == null) {
                each.remove();
            } else if (obstacle != null) {
                noteWait(obstacle);
                each.remove();
            } else if (bestHead == null || goesBefore(head, bestHead)) {
                best = queue;
                bestHead = head;
            }
        }
        return best;
    }

    private static boolean goesBefore(TaskRow one, TaskRow other) {
        int priority = one.definition.priority;
        return priority != other.definition.priority ? priority > other.definition.priority : one.id < other.id;
    }

    private @Nullable TaskRow lockIfUnchanged(TaskRow seen) {
        List<TaskRow> locked = context.tasks.lockFree(List.of(seen.id));
        return !locked.isEmpty() && locked.get(0).version == seen.version ? locked.get(0) : null;
    }

    private boolean mayStart(TaskRow task, ReadyQueue queue) {
        Obstacle obstacle = admission.checkTask(Kind.LASTING, task);
        if (obstacle == null) {
            obstacle = admission.checkTask(Kind.TEMPORARY, task);
            if (obstacle == null) {
                return true;
            }
            noteWait(obstacle);
        }
        obstacle.skipAlike().accept(queue);
        return false;
    }

    /** Only a forecast uses this, so a claim saves the query that it may take. */
    private void noteWait(Obstacle obstacle) {
        if (!(context instanceof WriteContext)) {
            worthWaiting = worthWaiting || !obstacle.lasting().getAsBoolean();
            lookAgainAt = Math.min(lookAgainAt, Objects.requireNonNullElse(obstacle.until(), Long.MAX_VALUE));
        }
    }

    /**
     * A prefetched claim that lapses uses no attempt, because the task may never have started. So a task is prefetched
     * only for its first run, and not if it allows a single attempt or has a timeout that would run while it waits.
     */
    private boolean safeToPrefetch(TaskRow task) {
        LaneRow lane = context.lane(task.lane());
        return task.runCount == 0
                && EffectiveSettings.maxAttempts(task.definition, lane) > 1
                && EffectiveSettings.timeoutMillis(task.definition, lane) == null;
    }
}
