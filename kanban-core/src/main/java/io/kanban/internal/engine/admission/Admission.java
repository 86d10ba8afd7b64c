package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.admission.StartCondition.Kind;
import io.kanban.internal.engine.context.HoldCache;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link StartCondition}s for one claimer in one transaction, and keeps what they have read and counted.
 *
 * <p>A claim checks the lasting conditions first. A task that fails one of them then locks no lane or resource, and
 * is not mistaken for work that is worth waiting for.
 */
public final class Admission {
    private static final StartCondition[] CONDITIONS = StartCondition.values();

    final ReadContext context;
    final ClaimFilter filter;
    final Slots slots;
    final MergeTurns merges;
    private final boolean mayLinger;
    private @Nullable LingeringRuns lingering;

    /** @param mayLinger false saves a query, where the caller knows that no settled run is still at work */
    Admission(ReadContext context, ClaimFilter filter, boolean mayLinger) {
        this.context = context;
        this.filter = filter;
        this.mayLinger = mayLinger;
        slots = new Slots(context);
        merges = new MergeTurns(context);
    }

    /** Whether a claim by id may start this ready task. */
    public static boolean allows(ReadContext context, TaskRow task) {
        Admission admission = forOneTask(context, false);
        for (Kind kind : Kind.values()) {
            for (StartCondition condition : CONDITIONS) {
                if (condition.kind == kind && admission.check(condition, task) != null) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Why this ready task may not start, for the kind of claimer that would take it. Empty if it may. */
    public static Optional<Reason> whyNot(ReadContext context, TaskRow task) {
        Admission admission = forOneTask(context, context.hasCommand(task));
        for (StartCondition condition : CONDITIONS) {
            Obstacle obstacle = admission.check(condition, task);
            if (obstacle != null) {
                return Optional.of(obstacle.reason().apply(new Reasons(context)).endingAt(obstacle.until()));
            }
        }
        return Optional.empty();
    }

    /** The first obstacle of this kind that holds back the whole lane. */
    @Nullable
    Obstacle checkLane(Kind kind, LaneRow lane) {
        for (StartCondition condition : CONDITIONS) {
            Obstacle obstacle = condition.kind == kind ? condition.checkLane(this, lane) : null;
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    /** The first obstacle of this kind that holds back the task, apart from its lane. */
    @Nullable
    Obstacle checkTask(Kind kind, TaskRow task) {
        for (StartCondition condition : CONDITIONS) {
            Obstacle obstacle = condition.kind == kind ? condition.checkTask(this, task) : null;
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    /** Counts a task that met every condition as started, so that later checks see what it uses up. */
    void admit(TaskRow task) {
        slots.take(task);
        merges.admit(task);
    }

    /** Which earlier work holds the task back. The claimer may know of some that the board has no record of. */
    HoldCache.@Nullable Hold holdOn(TaskRow task) {
        if (mayLinger && lingering == null) {
            lingering = new LingeringRuns(context, filter.dispatcher());
        }
        HoldCache.Hold hold = lingering == null ? null : lingering.holdOn(task);
        return hold == null && filter.excludedTasks().contains(task.id) ? new HoldCache.Hold(task.id, task.id) : hold;
    }

    /** Drops what was read without a lock, because another transaction may have changed it since. */
    void forgetUnlockedReads() {
        lingering = null;
    }

    private static Admission forOneTask(ReadContext context, boolean dispatcher) {
        return new Admission(context, new ClaimFilter(dispatcher, List.of(), null, Set.of()), true);
    }

    private @Nullable Obstacle check(StartCondition condition, TaskRow task) {
        Obstacle inLane = condition.checkLane(this, context.lane(task.lane()));
        return inLane != null ? inLane : condition.checkTask(this, task);
    }
}
