package io.kanban.format.text;

import io.kanban.Lane;
import io.kanban.Rate;
import io.kanban.Resource;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Words for the limits of lanes and resources, in tables. */
public final class LimitText {
    private LimitText() {}

    /** Such as "5/s, 3 used", or a dash. */
    public static String rate(Optional<Rate> rate, int recentStarts) {
        return rate.map(set -> set + ", " + recentStarts + " used").orElse("-");
    }

    /** Such as "paused for 5m"; empty if the lane is not paused. */
    public static String pause(Lane lane, Instant now) {
        return lane.pausedUntil()
                .filter(now::isBefore)
                .map(until -> "paused for " + Durations.roughly(Duration.between(now, until)))
                .orElse(lane.paused() ? "paused" : "");
    }

    public static void printResources(List<Resource> resources, Consumer<String> out, Style style, int width) {
        TextTable table = new TextTable(out, style, width, "RESOURCE", "LIMIT", "IN USE", "QUEUED", "RATE", "");
        for (Resource resource : resources) {
            table.row(
                    resource.name(),
                    resource.limit(),
                    resource.inUse(),
                    resource.queued(),
                    rate(resource.rate(), resource.recentStarts()),
                    ((resource.prefix() ? "--prefix " : "") + (resource.ordered() ? "--ordered" : "")).strip());
        }
        table.finish();
    }
}
