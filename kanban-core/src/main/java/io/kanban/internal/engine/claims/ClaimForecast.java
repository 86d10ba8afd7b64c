package io.kanban.internal.engine.claims;

import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.admission.TaskSelector;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.QueueSnapshot;
import io.kanban.internal.store.fast.ReadyQueue;
import io.kanban.internal.store.fast.StoredTimes;
import java.util.Map;

/** Tells a claimer, without the write lock, whether a claim is worth trying and when to look again. */
public final class ClaimForecast {
    private ClaimForecast() {}

    public static Supervision.Outlook ahead(ReadContext context, ClaimFilter filter) {
        String hostId = context.boardLocation().hostId();
        context.transaction.dialect().insistOnIndexes();
        QueueSnapshot snapshot = new QueueSnapshot(context.transaction, context.now, hostId);
        TaskSelector selector = new TaskSelector(context, filter, snapshot);
        GroupTable groups = new GroupTable(context.transaction);
        boolean claimable = snapshot.anyDue()
                || snapshot.anyLapsed()
                || snapshot.anyWorkerToCheck()
                || context.engine.clockStepRepair().anyAhead(context)
                || snapshot.anyGroupDue()
                || (snapshot.anyReopening() && groups.anyReopeningMatters())
                || !selector.pick(1, 0).isEmpty()
                || selector.stoppedEarly()
                || (snapshot.anyWatched()
                        && !LostRunReclaimer.deadProcesses(context).isEmpty());
        long next = new StoredTimes(context.transaction).nextDeadline(hostId).orElse(Long.MAX_VALUE);
        next = Math.min(next, selector.lookAgainAt());
        boolean pending = claimable || selector.worthWaiting() || anyRetrying(context, filter, selector);
        if (snapshot.anyClosedGroup()) {
            next = Math.min(next, groups.nextOpening());
            pending = pending
                    || groups.anyWorthWaitingFor(
                            filter.groups(),
                            filter.batch(),
                            lane -> filter.covers(lane) && selector.isOpen(context.lane(lane)));
        }
        return new Supervision.Outlook(claimable, TaskView.instant(next == Long.MAX_VALUE ? null : next), pending);
    }

    private static boolean anyRetrying(ReadContext context, ClaimFilter filter, TaskSelector selector) {
        for (Map.Entry<String, String> queue : ReadyQueue.retrying(context.transaction, context.now, filter.batch())) {
            LaneRow lane = context.lane(queue.getKey());
            if (filter.covers(lane, queue.getValue()) && selector.isOpen(lane)) {
                return true;
            }
        }
        return false;
    }
}
