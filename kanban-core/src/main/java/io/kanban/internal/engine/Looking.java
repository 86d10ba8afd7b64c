package io.kanban.internal.engine;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.ReadyQueue;
import io.kanban.internal.store.Survey;
import io.kanban.internal.store.Tallies;
import java.util.Map;

/** Tells a claimer, without the write lock, whether a claim is worth trying and when to look again. */
final class Looking {
    private Looking() {}

    static Supervision.Outlook ahead(Scope scope, Demand demand) {
        String hostId = scope.site().hostId();
        Survey survey = new Survey(scope.transaction, scope.now, hostId);
        Picking picking = new Picking(scope, demand, survey);
        boolean claimable = survey.anyDue()
                || survey.anyLapsed()
                || scope.engine.clockWatch().anyAhead(scope)
                || !picking.pick(1, 0).isEmpty()
                || (survey.anyWatched() && !Lapses.deadProcesses(scope).isEmpty());
        long next = new Tallies(scope.transaction).nextDeadline(hostId).orElse(Long.MAX_VALUE);
        for (LaneRow lane : scope.lanes().values()) {
            Long coolingUntil = lane.coolingUntil;
            if (coolingUntil != null && coolingUntil > scope.now && demand.covers(lane.name)) {
                next = Math.min(next, coolingUntil);
            }
        }
        boolean pending = claimable || picking.waitsForRoom() || anyRetrying(scope, demand);
        return new Supervision.Outlook(claimable, TaskView.instant(next == Long.MAX_VALUE ? null : next), pending);
    }

    private static boolean anyRetrying(Scope scope, Demand demand) {
        for (Map.Entry<String, Boolean> queue :
                ReadyQueue.retrying(scope.transaction.sql(), scope.now, demand.batch())) {
            LaneRow lane = scope.lane(queue.getKey());
            boolean hasCommand = queue.getValue() || !lane.command.isEmpty();
            if (demand.covers(lane.name) && Picking.isOpen(lane) && hasCommand == demand.dispatcher()) {
                return true;
            }
        }
        return false;
    }
}
