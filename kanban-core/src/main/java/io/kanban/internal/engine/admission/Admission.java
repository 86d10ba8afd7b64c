package io.kanban.internal.engine.admission;

import io.kanban.Rate;
import io.kanban.internal.engine.admission.StartCondition.Kind;
import io.kanban.internal.engine.context.HoldCache;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.HeldTasks;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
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
    private final Rates rates;
    final MergeTurns merges;
    private final boolean mayLinger;
    private @Nullable LingeringRuns lingering;

    /** @param mayLinger false saves a query, where the caller knows that no settled run is still at work */
    Admission(ReadContext context, ClaimFilter filter, boolean mayLinger) {
        this.context = context;
        this.filter = filter;
        this.mayLinger = mayLinger;
        slots = new Slots(context);
        rates = new Rates(context);
        merges = new MergeTurns(context);
    }

    /** Admits this ready task for a claim by id. Returns the time at which its run starts, or nothing if it may not. */
    public static OptionalLong start(WriteContext write, TaskRow task) {
        Admission admission = forOneTask(write, false);
        for (Kind kind : Kind.values()) {
            for (StartCondition condition : CONDITIONS) {
                if (condition.kind == kind && admission.check(condition, task) != null) {
                    return OptionalLong.empty();
                }
            }
        }
        admission.admit(task);
        return OptionalLong.of(admission.recordStarts());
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
        if (context.lane(task.lane()).rate != null) {
            rates.take(Limiters.lane(task.lane()));
        }
        task.definition.resources.forEach(resource -> rates.take(Limiters.resource(resource)));
    }

    /** Stores what the admitted tasks use up, and returns the time at which their runs start. */
    long recordStarts() {
        List<String> passedOn = slots.turnsPassedOn();
        if (!passedOn.isEmpty()) {
            new GroupTable(context.transaction).reopen(passedOn);
        }
        return rates.record();
    }

    /** The first obstacle that one of the task's resources puts in its way. */
    @Nullable
    Obstacle checkResources(TaskRow task) {
        return checkResources(task.definition.resources, turn -> turn >= task.id);
    }

    /** The first obstacle that holds back every task of the group. */
    @Nullable
    Obstacle checkGroup(TaskGroup group) {
        LaneRow lane = context.lane(group.lane());
        Obstacle obstacle = checkLane(Kind.LASTING, lane);
        if (obstacle != null) {
            return obstacle.lastingIf(true);
        }
        obstacle = checkLane(Kind.TEMPORARY, lane);
        return obstacle != null
                ? obstacle
                : checkResources(group.resources(), turn -> new HeldTasks(context.transaction).isIn(group, turn));
    }

    /** The only task of the group that an ordered resource lets start, or 0 if any may. */
    long turnIn(TaskGroup group) {
        return group.resources().stream().mapToLong(slots::turnOf).max().orElse(0);
    }

    @Nullable
    Obstacle checkRate(String code, String limiter, Rate rate) {
        Long until = rates.spentUntil(limiter, rate);
        return until == null
                ? null
                : new Obstacle(reasons -> reasons.rateSpent(code, limiter, rate, until)).endingAt(until);
    }

    boolean isUnderARate(TaskRow task) {
        return context.lane(task.lane()).rate != null
                || task.definition.resources.stream().anyMatch(resource -> slots.settingsFor(resource).rate != null);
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

    private @Nullable Obstacle checkResources(List<String> resources, LongPredicate isCandidate) {
        for (StartCondition condition : CONDITIONS) {
            Obstacle obstacle = condition.checkResources(this, resources, isCandidate);
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    private static Admission forOneTask(ReadContext context, boolean dispatcher) {
        return new Admission(context, new ClaimFilter(dispatcher, List.of(), null, Set.of()), true);
    }

    private @Nullable Obstacle check(StartCondition condition, TaskRow task) {
        Obstacle inLane = condition.checkLane(this, context.lane(task.lane()));
        return inLane != null ? inLane : condition.checkTask(this, task);
    }
}
