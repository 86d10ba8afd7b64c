package io.kanban.internal.engine;

import io.kanban.ClaimRequest;
import io.kanban.internal.spi.DispatchRequest;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which tasks a claimer takes: a dispatcher those with a command, anyone else those without.
 *
 * @param lanes empty for all
 */
record Demand(
        boolean dispatcher, List<String> lanes, @Nullable String batch, Set<Long> excludedTasks) {
    static Demand of(ClaimRequest request) {
        return new Demand(false, request.lanes(), null, Set.of());
    }

    static Demand of(DispatchRequest request) {
        return new Demand(true, request.lanes(), request.batch(), request.excludedTasks());
    }

    boolean covers(String lane) {
        return lanes.isEmpty() || lanes.contains(lane);
    }
}
