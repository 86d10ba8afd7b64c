package io.kanban.format;

import io.kanban.ClaimRef;
import io.kanban.Claims;
import io.kanban.Task;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The three ways to give a task back, which the command, HTTP and MCP each offer as one operation. */
public final class Releases {
    private Releases() {}

    public static Task release(Claims claims, ClaimRef claim, @Nullable Duration delay, boolean pauseLane) {
        if (delay != null) {
            return pauseLane ? claims.deferLane(claim, delay) : claims.defer(claim, delay);
        } else if (pauseLane) {
            throw Checks.invalid("pause_lane needs for");
        }
        return claims.release(claim);
    }
}
