package io.kanban.internal.cron;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Every multiple of a period since 1970-01-01T00:00Z. The instants do not depend on when the schedule was set, so
 * setting it again at each start of a program cannot put them off.
 */
public record Interval(long seconds) implements Timing {
    public static Interval of(Duration period) {
        if (Checks.notNegative("every", period).isZero() || period.toNanosPart() != 0) {
            throw Checks.invalid(
                    "every must be a whole number of seconds, at least 1s, not " + Durations.format(period));
        }
        return new Interval(period.toSeconds());
    }

    @Override
    public Optional<Instant> next(Instant after) {
        return Optional.of(Instant.ofEpochSecond((periodsUntil(after) + 1) * seconds))
                .filter(time -> !time.isAfter(END));
    }

    @Override
    public long count(Instant after, Instant until) {
        return Math.max(0, periodsUntil(until) - periodsUntil(after));
    }

    private long periodsUntil(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), seconds);
    }
}
