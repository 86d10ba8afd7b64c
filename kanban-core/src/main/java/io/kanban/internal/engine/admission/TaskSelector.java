package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.admission.StartCondition.Kind;
import io.kanban.internal.engine.admission.TaskSources.Source;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Rank;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.fast.QueueSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks the best tasks that meet every {@link StartCondition}, by merging the {@link TaskSources}. In a write, it also
 * locks the tasks that it picks, and has the {@link TaskHolder} put away those that a limit holds back.
 */
public final class TaskSelector {
    /** Bounds what is read from each of several queues, since most of it will not be taken. */
    private static final int SHARED_PAGE = 16;

    /** Bounds how long one claim keeps other writers waiting, after a great many tasks have arrived behind a limit. */
    private static final int MOST_HELD = 10_000;

    /** A forecast that passes over more than this calls for a claim, which will spare the next forecast the work. */
    private static final int MOST_PASSED_OVER = 16;

    private final ReadContext context;
    private final ClaimFilter filter;
    private final Admission admission;
    private final TaskSources sources;
    private final Set<Long> pickedIds = new HashSet<>();
    private final boolean writing;
    private final boolean hasGroups;
    private @Nullable TaskHolder holder;
    private int passedOver;
    private boolean worthWaiting;
    private long lookAgainAt = Long.MAX_VALUE;

    public TaskSelector(ReadContext context, ClaimFilter filter, QueueSnapshot snapshot) {
        this.context = context;
        this.filter = filter;
        writing = context instanceof WriteContext;
        hasGroups = context.transaction.format() >= 2;
        // Where writers overlap, a cancel may commit after the snapshot was read, so a dispatcher always checks.
        // For other claimers, the unique index on holding runs is the guard.
        boolean mayLinger = snapshot.anyLingering()
                || (filter.dispatcher() && context.transaction.dialect().writersOverlap());
        admission = new Admission(context, filter, mayLinger);
        sources = new TaskSources(context, filter, snapshot, this::isOpen);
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

    /** Whether {@link #pick} stopped among tasks that cannot start. Another claim goes on from there. */
    public boolean stoppedEarly() {
        return passedOver > MOST_PASSED_OVER || (holder != null && holder.heldCount() >= MOST_HELD);
    }

    /** Stores what the picked tasks use up, and returns the time at which their runs start. */
    public long recordStarts() {
        return admission.recordStarts();
    }

    /** Up to {@code starting} tasks, and then up to {@code prefetching} more for as long as they are safe to prefetch. */
    public List<TaskRow> pick(int starting, int prefetching) {
        int wanted = (int) Math.min(Integer.MAX_VALUE, (long) starting + prefetching);
        Dialect dialect = context.transaction.dialect();
        boolean locking = writing && dialect.writersOverlap();
        // Locking the heads of several queues would hide from other claimers the tasks that this one leaves.
        boolean single = sources.isSingleQueue();
        boolean lockAsRead = locking && single;
        List<TaskRow> picked = new ArrayList<>();
        while (picked.size() < wanted && !stoppedEarly()) {
            Source source = sources.poll();
            if (source == null) {
                break;
            }
            source.queue.prepare(
                    single ? wanted : Math.min(wanted, SHARED_PAGE), lockAsRead ? dialect.forUpdateSkipLocked() : "");
            TaskRow task = head(source);
            if (task == null) {
                continue;
            }
            boolean isBest = source.rank.compareTo(Rank.of(task)) >= 0;
            sources.putBack(source, Rank.of(task));
            if (!isBest) {
                continue;
            } else if (picked.size() >= starting && !safeToPrefetch(task)) {
                break;
            }
            source.queue.advance();
            source.lastTurn = task.id;
            TaskRow current = passesLimits(task, source) ? task : null;
            current = current != null && locking && !lockAsRead ? lockIfUnchanged(current) : current;
            if (current != null && mayStart(current, source)) {
                admission.admit(current);
                picked.add(current);
                pickedIds.add(current.id);
                if (writing && source.group != null) {
                    holder().visit(source.group, 1);
                }
            }
        }
        if (holder != null) {
            holder.finish();
        }
        return picked;
    }

    /** The source's best remaining task, or null if it has none that could start. */
    private @Nullable TaskRow head(Source source) {
        TaskGroup group = source.group;
        Obstacle obstacle = null;
        if (group != null) {
            admission.slots.lockGroups();
            obstacle = admission.checkGroup(group);
        } else if (source.lane != null) {
            obstacle = admission.checkLane(Kind.TEMPORARY, context.lane(source.lane));
        }
        TaskRow head = obstacle == null || !writing ? read(source, obstacle == null) : null;
        if (head != null && obstacle != null) {
            noteWait(obstacle);
        }
        if (group != null && writing) {
            holder().visit(group, 0);
        } else if (group != null
                && (obstacle != null || (head == null && filter.batch() == null && source.lastTurn == 0))) {
            passedOver++;
        }
        return obstacle == null ? head : null;
    }

    private @Nullable TaskRow read(Source source, boolean inTurn) {
        int readsBefore = source.queue.reads();
        long turn = inTurn && source.group != null ? admission.turnIn(source.group) : 0;
        TaskRow head = turn == 0 ? source.queue.peek() : turn == source.lastTurn ? null : source.queue.peekAt(turn);
        if (source.queue.reads() != readsBefore && context.transaction.dialect().writersOverlap()) {
            admission.forgetUnlockedReads(); // The new page may show what a cancel has readied since.
        }
        return head;
    }

    /** Checks the limits that later claims can be spared, and needs no lock on the task for that. */
    private boolean passesLimits(TaskRow task, Source source) {
        if (pickedIds.contains(task.id) || (holder != null && holder.holds(task))) {
            return false;
        } else if (source.lane == null && !laneAllows(task)) {
            if (writing) {
                holder().holdQueueOf(task);
            } else {
                passedOver++;
            }
            return false;
        } else if (!hasGroups
                || task.definition.resources.isEmpty()
                || admission.checkTask(Kind.LASTING, task) != null) {
            return true;
        }
        Obstacle obstacle = admission.checkResources(task);
        if (obstacle != null && writing) {
            holder().hold(task, Objects.requireNonNull(obstacle.resource()), source.group);
        } else if (obstacle != null) {
            noteWait(obstacle);
            passedOver++;
        }
        return obstacle == null;
    }

    private boolean laneAllows(TaskRow task) {
        LaneRow lane = context.lane(task.lane());
        if (!filter.covers(lane, Takers.of(task.definition)) || !isOpen(lane)) {
            return false;
        }
        Obstacle obstacle = admission.checkLane(Kind.TEMPORARY, lane);
        if (obstacle != null) {
            noteWait(obstacle);
        }
        return obstacle == null;
    }

    private TaskHolder holder() {
        if (holder == null) {
            holder = new TaskHolder(context, admission, pickedIds);
        }
        return holder;
    }

    private @Nullable TaskRow lockIfUnchanged(TaskRow seen) {
        List<TaskRow> locked = context.tasks.lockFree(List.of(seen.id));
        return !locked.isEmpty() && locked.get(0).version == seen.version ? locked.get(0) : null;
    }

    private boolean mayStart(TaskRow task, Source source) {
        Obstacle obstacle = admission.checkTask(Kind.LASTING, task);
        if (obstacle == null) {
            obstacle = admission.checkTask(Kind.TEMPORARY, task);
            if (obstacle == null) {
                return true;
            }
            noteWait(obstacle);
        }
        obstacle.skipAlike().accept(source.queue);
        return false;
    }

    private void noteWait(Obstacle obstacle) {
        worthWaiting = worthWaiting || !obstacle.lasting();
        lookAgainAt = Math.min(lookAgainAt, Objects.requireNonNullElse(obstacle.until(), Long.MAX_VALUE));
    }

    /**
     * A prefetched claim that lapses uses no attempt, because the task may never have started. So a task is prefetched
     * only for its first run, and not if it allows a single attempt or has a timeout that would run while it waits. Nor
     * is one under a rate, which must count the moment at which the work begins.
     */
    private boolean safeToPrefetch(TaskRow task) {
        LaneRow lane = context.lane(task.lane());
        return task.runCount == 0
                && EffectiveSettings.maxAttempts(task.definition, lane) > 1
                && EffectiveSettings.timeoutMillis(task.definition, lane) == null
                && !admission.isUnderARate(task);
    }
}
