package io.kanban.internal.engine.hooks;

import io.kanban.NotFoundException;
import io.kanban.RetryOptions;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.lanes.LanesFacet;
import io.kanban.internal.engine.tasks.OperatorMoves;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.hooks.DeliveryDao;
import java.util.List;
import java.util.Map;

/** Retries and cancels deliveries for a person, a bounded number in each write. */
final class DeliveryMoves {
    private DeliveryMoves() {}

    /** Returns whether the lane may have had unfinished tasks. */
    static boolean cancelSome(WriteContext write, String lane) {
        List<Long> ids = write.transaction.dao(DeliveryDao.class).someUnfinishedIn(lane);
        new OperatorMoves(write)
                .cancel(write.tasks.lock(ids).stream()
                        .filter(task -> !task.status().isFinal())
                        .map(task -> task.id)
                        .toList());
        return !ids.isEmpty();
    }

    /** Passes over those that have moved on since the ids were read, and returns how many are left. */
    static int retryFailedOrWaiting(WriteContext write, String hook, List<Long> ids) {
        List<TaskRow> tasks = write.tasks.lock(ids).stream()
                .filter(task -> task.status() == TaskStatus.FAILED || task.status() == TaskStatus.TODO)
                .toList();
        makeReady(write, hook, tasks);
        return tasks.size();
    }

    static void retry(WriteContext write, String hook, long id) {
        TaskRow task = write.lock(id);
        String key = task.definition.key;
        if (key == null || !key.startsWith(DeliveryNames.keyPrefix(hook))) {
            throw new NotFoundException(
                    "no_delivery",
                    "task " + id + " is not a delivery of hook " + hook,
                    "`kanban hook deliveries " + hook + "` lists them.");
        }
        if (!task.status().isFinal() && !Readiness.isDerived(task.status())) {
            throw WriteContext.wrongStatus(task, write.now, "so it cannot be tried again now", null);
        }
        makeReady(write, hook, List.of(task));
    }

    /** Whether the lane is held back for a time: by a URL's {@code Retry-After} or timeout, or a command's exit 75. */
    static boolean isResting(LaneRow lane, long now) {
        return lane.pausesAt(now) || lane.coolsAt(now);
    }

    static void endRest(LaneRow lane) {
        lane.pausedUntil = null;
        lane.coolingUntil = null;
    }

    private static void makeReady(WriteContext write, String hook, List<TaskRow> tasks) {
        for (TaskRow task : tasks) {
            if (task.status() == TaskStatus.TODO) {
                task.retryAt = null;
                write.move(task, Readiness.derive(task, write.now), "retried", null, Map.of());
            }
        }
        List<Long> ended = tasks.stream()
                .filter(task -> task.status().isFinal())
                .map(task -> task.id)
                .toList();
        new OperatorMoves(write).retry(ended, RetryOptions.none().force());
        String lane = DeliveryNames.lane(hook);
        if (isResting(write.lane(lane), write.now)) {
            LanesFacet.update(write, lane, "lane_resumed", DeliveryMoves::endRest);
        }
    }
}
