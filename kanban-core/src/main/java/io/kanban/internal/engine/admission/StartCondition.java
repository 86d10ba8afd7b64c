package io.kanban.internal.engine.admission;

import io.kanban.Rate;
import io.kanban.internal.engine.context.HoldCache;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.rules.Readiness;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Everything that must be true before a ready task may start. Claims, the forecast for waiting claimers and
 * {@code why} all go through this list, by way of {@link Admission}. When several conditions fail, {@code why} names
 * the first.
 *
 * <p>To add a condition, add a constant. Judge the whole lane if you can, because a claim then reads none of its
 * tasks. Keep what the condition reads or counts in {@link Admission}, so that it is read once in a transaction.
 */
public enum StartCondition {
    /** The counts of parents decide, even if damage has left the task stored as ready. */
    PARENTS_ALLOW(Kind.LASTING) {
        @Override
        @Nullable
        Obstacle checkTask(Admission admission, TaskRow task) {
            return Readiness.parentsAllow(task) ? null : new Obstacle(reasons -> reasons.readyTooEarly(task));
        }
    },

    /** An earlier attempt of the task, or of a cancelled or forced ancestor, is not still at work. */
    EARLIER_WORK_ENDED(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkTask(Admission admission, TaskRow task) {
            HoldCache.Hold hold = admission.holdOn(task);
            if (hold == null) {
                return null;
            }
            Obstacle obstacle = new Obstacle(reasons -> reasons.processesRemain(task, hold.owner()));
            return hold.owner() == task.id
                    ? obstacle
                    : obstacle.skipping(queue -> queue.passOverChildrenOf(hold.parent()));
        }
    },

    LANE_NOT_PAUSED(Kind.LASTING) {
        @Override
        @Nullable
        Obstacle checkLane(Admission admission, LaneRow lane) {
            return lane.paused ? new Obstacle(reasons -> reasons.lanePaused(lane)) : null;
        }
    },

    LANE_PAUSE_OVER(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkLane(Admission admission, LaneRow lane) {
            return lane.pausesAt(admission.context.now)
                    ? new Obstacle(reasons -> reasons.lanePaused(lane)).endingAt(lane.pausedUntil)
                    : null;
        }
    },

    LANE_NOT_COOLING(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkLane(Admission admission, LaneRow lane) {
            return lane.coolsAt(admission.context.now)
                    ? new Obstacle(reasons -> reasons.laneCooling(lane)).endingAt(lane.coolingUntil)
                    : null;
        }
    },

    /** A lane with a limit of 0 is full too, but no run will ever free a slot in it. */
    LANE_LIMIT_ABOVE_ZERO(Kind.LASTING) {
        @Override
        @Nullable
        Obstacle checkLane(Admission admission, LaneRow lane) {
            return Integer.valueOf(0).equals(lane.limit) ? new Obstacle(reasons -> reasons.laneFull(lane)) : null;
        }
    },

    LANE_SLOT_FREE(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkLane(Admission admission, LaneRow lane) {
            return admission.slots.freeIn(lane) > 0 ? null : new Obstacle(reasons -> reasons.laneFull(lane));
        }
    },

    LANE_RATE_LEFT(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkLane(Admission admission, LaneRow lane) {
            Rate rate = lane.rate;
            if (rate == null) {
                return null;
            }
            admission.slots.lockLane(lane.name);
            return admission.checkRate("lane_rate", Limiters.lane(lane.name), rate);
        }
    },

    RESOURCE_SLOTS_FREE(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkResource(Admission admission, String resource, LongPredicate isCandidate) {
            int limit = admission.slots.settingsFor(resource).limit;
            return admission.slots.freeOf(resource) > 0
                    ? null
                    : new Obstacle(reasons -> reasons.resourceFull(resource, limit)).lastingIf(limit <= 0);
        }
    },

    RESOURCE_RATE_LEFT(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkResource(Admission admission, String resource, LongPredicate isCandidate) {
            Rate rate = admission.slots.settingsFor(resource).rate;
            return rate == null ? null : admission.checkRate("resource_rate", Limiters.resource(resource), rate);
        }
    },

    /**
     * No earlier task queues for an ordered resource. Whether a claimer has reason to wait depends on that earlier task
     * alone. This comes after the limits, so that the tasks behind a shared limit are held in one group.
     */
    RESOURCE_IN_ORDER(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkResource(Admission admission, String resource, LongPredicate isCandidate) {
            long turn = admission.slots.turnOf(resource);
            return turn == 0 || isCandidate.test(turn)
                    ? null
                    : new Obstacle(reasons -> reasons.outOfOrder(resource, turn)).lastingIf(true);
        }
    },

    /** An approved merge waits for the one that is running into its target, and for those approved before it. */
    MERGE_TURN(Kind.TEMPORARY) {
        @Override
        @Nullable
        Obstacle checkTask(Admission admission, TaskRow task) {
            return admission.merges.check(task);
        }
    },

    /** Only a dispatcher can commit, verify or merge. */
    CLAIMER_CAN_VERIFY(Kind.LASTING) {
        @Override
        @Nullable
        Obstacle checkTask(Admission admission, TaskRow task) {
            if (admission.filter.dispatcher()) {
                return null;
            }
            return EffectiveSettings.isFinishedByDispatcher(task.definition, admission.context.lane(task.lane()))
                            || QueuedMerges.of(admission.context, task).isPresent()
                    ? new Obstacle(reasons -> Reasons.VERIFY_WITHOUT_COMMAND)
                    : null;
        }
    },

    /** Only a dispatcher uses workspaces, so other claimers may take the task on any host. */
    WORKSPACE_ON_THIS_HOST(Kind.LASTING) {
        @Override
        @Nullable
        Obstacle checkTask(Admission admission, TaskRow task) {
            return admission.filter.dispatcher() && HostAffinity.belongsElsewhere(admission.context, task)
                    ? new Obstacle(reasons -> reasons.otherHost(task))
                    : null;
        }
    };

    /** Whether it is worth a claimer's while to wait for a condition that has failed. */
    enum Kind {
        /** It fails until somebody changes the task or its lane. */
        LASTING,
        /** It is met again when time passes or other work ends. */
        TEMPORARY
    }

    final Kind kind;

    StartCondition(Kind kind) {
        this.kind = kind;
    }

    /** What keeps every task of the lane from starting, or null. */
    @Nullable
    Obstacle checkLane(Admission admission, LaneRow lane) {
        return null;
    }

    /** What keeps this task from starting, apart from its lane, or null. */
    @Nullable
    Obstacle checkTask(Admission admission, TaskRow task) {
        List<String> resources = task.definition.resources;
        Obstacle obstacle = resources.isEmpty() ? null : checkResources(admission, resources, turn -> turn >= task.id);
        return obstacle == null ? null : obstacle.skipping(queue -> queue.passOver(resources));
    }

    /**
     * What keeps some tasks that name this resource from starting, or null.
     *
     * @param isCandidate whether the task with a given id is one of them
     */
    @Nullable
    Obstacle checkResource(Admission admission, String resource, LongPredicate isCandidate) {
        return null;
    }

    final @Nullable Obstacle checkResources(Admission admission, List<String> resources, LongPredicate isCandidate) {
        for (String resource : resources) {
            Obstacle obstacle = checkResource(admission, resource, isCandidate);
            if (obstacle != null) {
                return obstacle.at(resource);
            }
        }
        return null;
    }
}
