package io.kanban.internal.engine.claims;

import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.admission.TaskSelector;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.fast.QueueSnapshot;
import io.kanban.internal.store.fast.ReadyQueue;
import io.kanban.internal.store.fast.StoredTimes;
import java.util.Map;

/** Tells a claimer, without the write lock, whether a claim is worth trying and when to look again. */
public final class ClaimForecast {
    private ClaimForecast() {}

    public static Supervision.Outlook ahead(ReadContext scope, ClaimFilter demand) {
        String hostId = scope.site().hostId();
        QueueSnapshot survey = new QueueSnapshot(scope.transaction, scope.now, hostId);
        TaskSelector selector = new TaskSelector(scope, demand, survey);
        boolean claimable = survey.anyDue()
                || survey.anyLapsed()
                || scope.engine.clockWatch().anyAhead(scope)
                || !selector.pick(1, 0).isEmpty()
                || (survey.anyWatched()
                        && !LostRunReclaimer.deadProcesses(scope).isEmpty());
        long next = new StoredTimes(scope.transaction).nextDeadline(hostId).orElse(Long.MAX_VALUE);
        next = Math.min(next, selector.lookAgainAt());
        boolean pending = claimable || selector.worthWaiting() || anyRetrying(scope, demand, selector);
        return new Supervision.Outlook(claimable, TaskView.instant(next == Long.MAX_VALUE ? null : next), pending);
    }

    private static boolean anyRetrying(ReadContext scope, ClaimFilter demand, TaskSelector selector) {
        for (Map.Entry<String, Boolean> queue : ReadyQueue.retrying(scope.transaction, scope.now, demand.batch())) {
            LaneRow lane = scope.lane(queue.getKey());
            boolean hasCommand = queue.getValue() || !lane.command.isEmpty();
            if (demand.covers(lane.name) && selector.isOpen(lane) && hasCommand == demand.dispatcher()) {
                return true;
            }
        }
        return false;
    }
}
