package io.kanban.internal.process;

import io.kanban.DispatcherInfo;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A dispatcher as every command and page shows it, from its status file or from its row on the board. */
public record DispatcherView(
        String host,
        long pid,
        int workers,
        List<String> lanes,
        Optional<String> batch,
        Instant startedAt,
        Instant lastPassAt,
        Optional<String> problem)
        implements DispatcherInfo {

    /** A working dispatcher updates its record several times within this period. */
    private static final Duration RECENT = Duration.ofSeconds(45);

    /** The one definition of health: a dispatcher is well if it reports no problem, and has made a recent pass. */
    public static Optional<String> problemOf(@Nullable String reported, Duration sinceLastPass) {
        if (sinceLastPass.compareTo(RECENT) <= 0) {
            return Optional.ofNullable(reported);
        }
        String silence = "no pass for " + Durations.roughly(sinceLastPass);
        return Optional.of(reported == null ? silence : silence + ": " + reported);
    }
}
