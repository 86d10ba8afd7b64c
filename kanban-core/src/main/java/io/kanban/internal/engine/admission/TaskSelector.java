package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.HoldCache;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.fast.QueueSnapshot;
import io.kanban.internal.store.fast.ReadyQueue;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the best tasks that may start, by merging the queues of the lanes that have room. In a write it locks them. */
public final class TaskSelector {
    /** Bounds what is read from each of several queues, since most of it will not be taken. */
    private static final int SHARED_PAGE = 16;

    private final ReadContext scope;
    private final ClaimFilter demand;
    private final Slots slots;
    private final List<ReadyQueue> queues = new ArrayList<>();
    private final boolean mayLinger;
    private @Nullable LingeringRuns lingering;
    private boolean waitsForRoom;

    public TaskSelector(ReadContext scope, ClaimFilter demand, QueueSnapshot survey) {
        this.scope = scope;
        this.demand = demand;
        slots = new Slots(scope);
        // Where writers overlap, a cancel may land after the survey; the index on holding runs guards the rest.
        mayLinger = survey.anyLingering()
                || (demand.dispatcher() && scope.transaction.dialect().writersOverlap());
        for (String name : survey.readyLanes()) {
            LaneRow lane = scope.lane(name);
            if (demand.covers(name) && isOpen(lane)) {
                addQueues(lane);
            }
        }
    }

    /** Whether the lane can start anything without a person's doing. */
    public static boolean isOpen(LaneRow lane) {
        return !lane.paused && !Integer.valueOf(0).equals(lane.limit);
    }

    /** Whether {@link #pick} passed over a task that waits only for a slot, a cool-down or old processes. */
    public boolean waitsForRoom() {
        return waitsForRoom;
    }

    /** Up to {@code starting} tasks, and then up to {@code prefetching} more for as long as they are safe to prefetch. */
    public List<TaskRow> pick(int starting, int prefetching) {
        int wanted = (int) Math.min(Integer.MAX_VALUE, (long) starting + prefetching);
        Dialect dialect = scope.transaction.dialect();
        boolean locking = scope instanceof WriteContext && dialect.writersOverlap();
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
                slots.take(current);
                picked.add(current);
            }
        }
        return picked;
    }

    private void addQueues(LaneRow lane) {

        if (demand.dispatcher()) {
            queues.add(new ReadyQueue(scope.transaction, lane.name, true, demand.batch()));
        }
        if (demand.dispatcher() != lane.command.isEmpty()) {
            queues.add(new ReadyQueue(scope.transaction, lane.name, false, demand.batch()));
        }
    }

    private @Nullable ReadyQueue bestQueue() {
        ReadyQueue best = null;
        TaskRow bestHead = null;
        for (Iterator<ReadyQueue> each = queues.iterator(); each.hasNext(); ) {
            ReadyQueue queue = each.next();
            LaneRow lane = scope.lane(queue.lane());
            boolean room = !lane.coolsAt(scope.now) && slots.freeIn(lane) > 0;
            int pagesBefore = queue.pagesRead();
            TaskRow head = room || !(scope instanceof WriteContext) ? queue.peek() : null;
            if (queue.pagesRead() != pagesBefore && scope.transaction.dialect().writersOverlap()) {
                lingering = null; // The new page may show what a cancel has readied since.
            }
            if (head == null || !room) {
                waitsForRoom |= head != null;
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
        List<TaskRow> locked = scope.tasks.lockFree(List.of(seen.id));
        return !locked.isEmpty() && locked.get(0).version == seen.version ? locked.get(0) : null;
    }

    private boolean mayStart(TaskRow task, ReadyQueue queue) {
        if (!Readiness.parentsAllow(task)) {
            return false;
        }
        if (demand.dispatcher() ? HostAffinity.belongsElsewhere(scope, task) : task.definition.verify != null) {
            return false;
        }
        if (mayLinger && lingering == null) {
            lingering = new LingeringRuns(scope, demand.dispatcher());
        }
        HoldCache.Hold hold = lingering == null ? null : lingering.holdOn(task);
        if (hold != null && hold.owner() != task.id) {
            queue.passOverChildrenOf(hold.parent());
        }
        if (hold != null || demand.excludedTasks().contains(task.id)) {
            waitsForRoom = true;
            return false;
        }
        String full = slots.fullResource(task);
        if (full != null) {
            waitsForRoom = waitsForRoom || slots.limitOf(full) > 0;
            queue.passOver(task.definition.resources);
        }
        return full == null;
    }

    /**
     * The lapse of a prefetched claim is free, because the task may never have started. So a task is prefetched only
     * for its first run, and not if a second start or a waiting clock could harm it.
     */
    private boolean safeToPrefetch(TaskRow task) {
        LaneRow lane = scope.lane(task.lane());
        return task.runCount == 0
                && EffectiveSettings.maxAttempts(task.definition, lane) > 1
                && EffectiveSettings.timeoutMillis(task.definition, lane) == null;
    }
}
