package io.kanban.internal.spi;

import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Turns due schedules and hooks into tasks. Every dispatcher and library worker runs it, and any number may do so at
 * once.
 */
public interface Ticker {
    /** Does all that is due now, on this thread. Returns the board's time at which more will be due, if any will. */
    Optional<Instant> tick();

    /**
     * Ticks whenever something is due, for as long as {@code wanted} holds. It needs a thread of its own. It throws the
     * first error, after which it may be called again.
     */
    void tickWhile(BooleanSupplier wanted) throws InterruptedException;
}
