package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Deliveries;
import io.kanban.internal.spi.DispatchRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the dispatcher starts the commands of hooks. Each hook has slots of its own, apart from the workers', so
 * neither can keep the other waiting. Only the loop's thread calls it.
 */
final class DeliverySlots {
    private static final int SLOTS_OF_A_HOOK = 4;

    /** The least time between two looks at the board, so that a busy dispatcher does not pay for one in each pass. */
    private static final long REST_MILLIS = 50;

    private static final long REST_WITHOUT_HOOKS_MILLIS = 500;
    private static final long POLL_WITHOUT_HOOKS_MILLIS = 5_000;

    private final BoardInternals board;
    private final Deliveries deliveries;
    private final ActiveAttempts attempts;
    private @Nullable Instant firstLook;
    private @Nullable Instant waitUntil;
    private long lookAt = MonotonicClock.now();
    private long generationWithoutHooks;
    private long withoutHooksUntil = Long.MIN_VALUE;
    private int runningAtLook;
    private boolean held;

    DeliverySlots(BoardInternals board, ActiveAttempts attempts) {
        this.board = board;
        this.deliveries = board.deliveries();
        this.attempts = attempts;
    }

    /** What to claim now, if anything. */
    Optional<DispatchRequest> request(Supplier<Set<Long>> excludedTasks) {
        if (firstLook == null) {
            firstLook = board.now();
        }
        int running = attempts.deliveries();
        if (held || (millisUntilLook() > 0 && running == runningAtLook)) {
            return Optional.empty();
        }
        List<String> all = commandLanes();
        lookAt = MonotonicClock.now() + (all.isEmpty() ? REST_WITHOUT_HOOKS_MILLIS : REST_MILLIS);
        runningAtLook = running;
        List<String> lanes = all.stream().filter(lane -> free(lane) > 0).toList();
        // One claim may take all of its tasks from one lane, so it asks for no more than the fullest has room for.
        return lanes.stream()
                .map(this::free)
                .min(Integer::compare)
                .map(slots -> new DispatchRequest(lanes, null, slots, excludedTasks.get()))
                .filter(request -> board.supervision().outlook(request).claimable());
    }

    long millisUntilLook() {
        return Math.max(0, lookAt - MonotonicClock.now());
    }

    /**
     * For a dispatcher that has nothing else to do, and that somebody waits for: whether every delivery that can start
     * has had one attempt from it. From then on it starts no command for a retry, or it might never be idle.
     *
     * @param exiting whether the dispatcher ends once this is true, which makes a short pause worth waiting for
     */
    boolean areAllTried(boolean exiting) {
        if (exiting && waitUntil == null) {
            waitUntil = board.now().plus(Deliveries.PATIENCE);
        }
        held = !deliveries.anyUntriedSince(
                firstLook == null ? board.now() : firstLook, true, waitUntil == null ? Instant.EPOCH : waitUntil);
        return held && attempts.deliveries() == 0;
    }

    /** Undoes {@link #areAllTried}, once nobody waits any more or there is other work. */
    void carryOn() {
        held = false;
        waitUntil = null;
    }

    /** While the board has no such hook, it is read again only after a change, or in case a wake-up was lost. */
    private List<String> commandLanes() {
        long generation = board.wakeups().generation();
        if (generation == generationWithoutHooks && MonotonicClock.now() < withoutHooksUntil) {
            return List.of();
        }
        List<String> lanes = deliveries.commandLanes();
        generationWithoutHooks = generation;
        withoutHooksUntil = lanes.isEmpty() ? MonotonicClock.now() + POLL_WITHOUT_HOOKS_MILLIS : Long.MIN_VALUE;
        return lanes;
    }

    private int free(String lane) {
        return SLOTS_OF_A_HOOK
                - (int) attempts.entries().stream()
                        .filter(entry -> lane.equals(entry.hookLane))
                        .count();
    }
}
