package io.kanban.internal.engine.admission;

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
public record ClaimFilter(
        boolean dispatcher, List<String> lanes, @Nullable String batch, Set<Long> excludedTasks) {
    public static ClaimFilter of(ClaimRequest request) {
        return new ClaimFilter(false, request.lanes(), null, Set.of());
    }

    public static ClaimFilter of(DispatchRequest request) {
        return new ClaimFilter(true, request.lanes(), request.batch(), request.excludedTasks());
    }

    public boolean covers(String lane) {
        return lanes.isEmpty() || lanes.contains(lane);
    }
}
