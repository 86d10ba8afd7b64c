package io.kanban.internal.engine.admission;

import io.kanban.ClaimRequest;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Takers;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.store.fast.GroupTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which tasks a claimer takes: a dispatcher those with a command, anyone else those without.
 *
 * @param lanes empty for all
 * @param takers the {@link Takers} of the tasks that it wants
 */
public record ClaimFilter(
        boolean dispatcher,
        List<String> lanes,
        Set<String> takers,
        @Nullable String batch,
        Set<Long> excludedTasks) {
    private static final Set<String> UNTYPED = Set.of(Takers.UNTYPED);
    private static final Set<String> DISPATCHED = Set.of(Takers.COMMAND, Takers.UNTYPED);

    /** For a claimer that names no type. */
    public ClaimFilter(boolean dispatcher, List<String> lanes, @Nullable String batch, Set<Long> excludedTasks) {
        this(dispatcher, lanes, dispatcher ? DISPATCHED : UNTYPED, batch, excludedTasks);
    }

    public static ClaimFilter of(ClaimRequest request) {
        Set<String> takers = request.types().isEmpty()
                ? UNTYPED
                : request.types().stream().map(Takers::ofType).collect(Collectors.toSet());
        return new ClaimFilter(false, request.lanes(), takers, null, Set.of());
    }

    public static ClaimFilter of(DispatchRequest request) {
        return new ClaimFilter(true, request.lanes(), request.batch(), request.excludedTasks());
    }

    /** Takes the tasks that have no type too. */
    public ClaimFilter withUntyped() {
        Set<String> more = new HashSet<>(takers);
        more.add(Takers.UNTYPED);
        return new ClaimFilter(dispatcher, lanes, more, batch, excludedTasks);
    }

    public ClaimFilter excluding(Set<Long> tasks) {
        return new ClaimFilter(dispatcher, lanes, takers, batch, tasks);
    }

    /** A hook's own lane has slots of its own, so it is covered only if it is named. */
    public GroupTable.Scope groups() {
        return new GroupTable.Scope(dispatcher, takers, lanes);
    }

    public boolean covers(String lane) {
        return lanes.isEmpty() ? !DeliveryNames.isHookLane(lane) : lanes.contains(lane);
    }

    /** Whether it takes from this queue of the lane. */
    public boolean covers(LaneRow lane, String taker) {
        return covers(lane.name) && takers.contains(taker) && Takers.isDispatched(taker, lane) == dispatcher;
    }
}
