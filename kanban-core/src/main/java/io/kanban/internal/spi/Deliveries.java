package io.kanban.internal.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What dispatchers and library workers do for hooks, beyond the {@link Ticker}, which creates the deliveries. */
public interface Deliveries {
    /** How long, in all, a program that is about to exit waits for the pauses that receivers ask for. */
    Duration PATIENCE = Duration.ofSeconds(30);

    /**
     * Sends the deliveries of the hooks that have a URL, for as long as {@code wanted} holds. It needs a thread of its
     * own, and returns within seconds of being unwanted or interrupted. It throws the first error, after which it may be
     * called again on the same object.
     */
    void sendWhile(BooleanSupplier wanted) throws InterruptedException;

    /** The lanes of the hooks that have a command and are not paused. */
    List<String> commandLanes();

    /** Turns every gathered match into a digest now, for a program that is about to exit. */
    void endGathering();

    /**
     * Whether a program that is about to exit should stay for a delivery: one that could start, or runs on this host,
     * and has had no attempt since the given time.
     *
     * @param withCommands false for a program that cannot run commands
     * @param waitUntil a hook whose lane is paused until then at the latest counts too, unless its receiver hangs
     */
    boolean anyUntriedSince(Instant since, boolean withCommands, Instant waitUntil);
}
