package io.kanban.worker;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** A clock for tests, which stands still until it is moved. Give it to {@link io.kanban.BoardOpener#clock}. It is thread-safe. */
public final class ManualClock extends Clock {
    private final AtomicReference<Instant> now;
    private final ZoneId zone;

    private ManualClock(AtomicReference<Instant> now, ZoneId zone) {
        this.now = now;
        this.zone = zone;
    }

    /** A clock that shows this time, in UTC. */
    public static ManualClock at(Instant time) {
        Required.argument("time", time);
        return new ManualClock(new AtomicReference<>(Checks.time("time", time)), ZoneOffset.UTC);
    }

    /** Moves the clock forward. */
    public void advance(Duration by) {
        Required.argument("by", by);
        Checks.notNegative("the step of a clock", by);
        now.updateAndGet(time -> time.plus(by));
    }

    @Override
    public Instant instant() {
        return Objects.requireNonNull(now.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    /** This clock in another zone. Moving either of them moves both. */
    @Override
    public ManualClock withZone(ZoneId other) {
        Required.argument("zone", other);
        return new ManualClock(now, other);
    }

    @Override
    public String toString() {
        return "ManualClock[" + instant() + "]";
    }
}
