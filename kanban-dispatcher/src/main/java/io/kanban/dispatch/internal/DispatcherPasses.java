package io.kanban.dispatch.internal;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The passes of the dispatcher's loop. A pass compares the active attempts with the board, records those that have
 * ended, and claims tasks for the free slots. Only the loop's thread calls it, and any call is safe to repeat after a
 * failure.
 */
final class DispatcherPasses {
    static final long POLL_MILLIS = 1_000;

    private static final Logger LOG = LoggerFactory.getLogger(DispatcherPasses.class);
    /** Limits how often we look for cancels: that reads every running task, and a busy board changes constantly. */
    private static final long RECONCILE_AFTER_CHANGE_MILLIS = 100;

    private static final long RECONCILE_MILLIS = 5_000;
    private static final long CONTENDED_MILLIS = 50;
    private static final long AFTER_FALSE_START_MILLIS = 1_000;

    private final BoardInternals board;
    private final Supervision supervision;
    private final DispatcherSettings settings;
    private final CommandStarter starter;
    private final ActiveAttempts attempts;
    private final AttemptLeases leases;
    private final DeliverySlots deliveries;
    private final Consumer<Task> onEnd;
    private boolean reconciled;
    private boolean prepared;
    private long claimsResumeAt = Long.MIN_VALUE;
    private long reconciledAt;
    private long reconciledGeneration;

    private boolean idle;

    DispatcherPasses(
            BoardInternals board,
            DispatcherSettings settings,
            CommandStarter starter,
            ActiveAttempts attempts,
            AttemptLeases leases,
            DeliverySlots deliveries,
            Consumer<Task> onEnd) {
        this.deliveries = deliveries;
        this.leases = leases;
        this.board = board;
        this.supervision = board.supervision();
        this.settings = settings;
        this.starter = starter;
        this.attempts = attempts;
        this.onEnd = onEnd;
    }

    /**
     * Makes the next pass compare everything with the board. After a failure or a lost lock, either side may have runs
     * that the other lacks.
     */
    void requireReconcile() {
        reconciled = false;
        prepared = false;
        idle = false;
    }

    /**
     * Leaves the attempts to the dispatcher that has taken the lock, since each would be verified twice if both watched
     * it. Runs that the board has forgotten are still ended from here, because the other may not know of them.
     */
    void handOver() throws InterruptedException {
        if (!attempts.entries().isEmpty()) {
            attempts.reconcile(supervision.holding(), false);
            attempts.leave(entry -> !entry.forgotten);
            recordEnds(0);
        }
    }

    /** Whether the last pass found nothing running, and nothing worth waiting for, apart from hooks' deliveries. */
    boolean wasIdle() {
        return idle;
    }

    /** Does what is due, and returns how long the next pass can wait unless something happens. */
    long pass(boolean holdsLock, boolean claiming) throws IOException, InterruptedException {
        idle = false;
        long wait = Math.min(POLL_MILLIS, reconcile(holdsLock));
        recordWorkers();
        if (claiming && !prepared) {
            // Record the ends first, so that they reach the board even if prepare() fails on a full disk.
            recordEnds(0);
            starter.prepare();
            prepared = true;
        }
        // A forgotten run may still be using a resource or lane slot that the board thinks is free, so claim nothing
        // until it has ended.
        boolean mayClaim = claiming && MonotonicClock.now() >= claimsResumeAt && !attempts.isEndingForgotten();
        int slots = mayClaim ? settings.workers() : 0;
        attempts.awaitShortOnes();
        boolean anyEnded = recordEnds(slots);
        if (mayClaim && prepared) {
            wait = Math.min(wait, startDeliveries());
        }
        if (anyEnded) {
            return attempts.running() - attempts.deliveries() < slots ? 0 : wait;
        }
        int free = slots - attempts.workers();
        if (free <= 0) {
            return wait;
        }
        Supervision.Outlook outlook = supervision.outlook(request(free));
        if (outlook.claimable()) {
            return exchange(List.of(), request(free)) > 0 ? 0 : CONTENDED_MILLIS;
        }
        idle = attempts.workers() == 0 && !outlook.pending();
        long longest = wait;
        return outlook.nextChange()
                .map(change -> Math.max(1, Duration.between(board.now(), change).toMillis() + 1))
                .filter(untilChange -> untilChange < longest)
                .orElse(longest);
    }

    /** Starts the hooks' commands that are due, and returns how long the next pass can wait for their sake. */
    private long startDeliveries() {
        long untilLook = deliveries.millisUntilLook();
        Optional<DispatchRequest> request = deliveries.request(this::excludedTasks);
        if (request.isPresent()) {
            return exchange(List.of(), request.get()) > 0 ? 0 : CONTENDED_MILLIS;
        }
        return untilLook > 0 ? untilLook : POLL_MILLIS;
    }

    /** Records the ends and refills their slots, in one transaction. False if no attempt has ended. */
    boolean recordEnds(int slots) {
        List<ActiveAttempt> ended = new ArrayList<>();
        for (ActiveAttempt entry : attempts.entries()) {
            AttemptEnd end = entry.end;
            if (end != null) {
                ended.add(entry);
                if (end.kind() == AttemptEnd.Kind.NEVER_STARTED && entry.fresh) {
                    // Something is wrong with this host. Pause, or we would claim and release task after task.
                    prepared = false;
                    claimsResumeAt = MonotonicClock.now() + AFTER_FALSE_START_MILLIS;
                }
            }
        }
        if (!ended.isEmpty()) {
            int freed =
                    (int) ended.stream().filter(entry -> entry.hookLane == null).count();
            exchange(ended, request(prepared ? Math.max(0, slots - attempts.workers() + freed) : 0));
        }
        return !ended.isEmpty();
    }

    private int exchange(List<ActiveAttempt> ended, DispatchRequest request) {
        List<AttemptEnd> ends = new ArrayList<>();
        for (ActiveAttempt entry : ended) {
            if (entry.token != null) {
                ends.add(Objects.requireNonNull(entry.end).withToken(entry.token));
            }
        }
        long askedAt = MonotonicClock.now();
        Supervision.Pass pass = supervision.pass(ends, request);
        boolean allKnown = pass.ended().size() == ended.size();
        if (allKnown) {
            // The new attempts need not wait while the old ones' files are removed.
            try {
                start(pass.claimed(), askedAt);
            } finally {
                ended.forEach(entry -> attempts.remove(entry, true));
            }
        } else {
            // The board may have been replaced, and then a new run may have an old one's id.
            ended.forEach(entry -> attempts.remove(entry, false));
            requireReconcile();
            start(pass.claimed(), askedAt);
        }
        for (Task task : pass.ended()) {
            String error = task.status() == TaskStatus.DONE || task.suspended()
                    ? ""
                    : task.lastError().orElse("");
            LOG.info(
                    "task {} is {}{}",
                    task.id(),
                    task.suspended() ? "suspended" : task.status(),
                    error.isEmpty() ? "" : ": " + error);
            if (!DeliveryNames.isDeliveryKey(task.key().orElse(null))) {
                onEnd.accept(task);
            }
        }
        return pass.claimed().size();
    }

    /**
     * Starts the claimed attempts. One whose ids clash with an active attempt's means that the board has just been
     * restored, so it is released without being started.
     */
    private void start(List<Attempt> claimed, long askedAt) {
        List<AttemptEnd> handedBack = new ArrayList<>();
        for (Attempt attempt : claimed) {
            if (attempts.collides(attempt)) {
                handedBack.add(AttemptEnd.of(
                                attempt.run().id(),
                                AttemptEnd.Kind.NEVER_STARTED,
                                "a run that the board has forgotten must end first")
                        .withToken(attempt.token()));
            } else {
                leases.watch(
                        attempts.start(attempt), attempt, askedAt, attempt.run().startedAt());
            }
        }
        if (!handedBack.isEmpty()) {
            requireReconcile();
            supervision.pass(handedBack, request(0));
        }
    }

    /** Compares the active attempts with the board if that is due, and returns the milliseconds until it next is. */
    private long reconcile(boolean holdsLock) throws IOException {
        long now = MonotonicClock.now();
        long generation = board.wakeups().generation();
        // Check now and then even with no attempts, because restoring a dump on a server can silently bring runs back.
        boolean quiet = generation == reconciledGeneration || attempts.entries().isEmpty();
        long interval = quiet ? RECONCILE_MILLIS : RECONCILE_AFTER_CHANGE_MILLIS;
        long due = reconciledAt + interval;
        if (reconciled && now < due) {
            return due - now;
        }
        List<Attempt> holding = supervision.holding();
        if (!reconciled && holdsLock) {
            attempts.adoptStrays(holding);
        }
        attempts.reconcile(holding, holdsLock);
        if (!reconciled) {
            leases.renew();
        }
        if (!reconciled && holdsLock) {
            if (attempts.entries().isEmpty()) {
                starter.tidy();
            }
            reconciled = true;
        }
        reconciledAt = now;
        reconciledGeneration = generation;
        return POLL_MILLIS;
    }

    /**
     * Stores workers' pids on the board. They are only for display and may arrive late: adoption uses the run files.
     */
    private void recordWorkers() {
        Map<ActiveAttempt, Supervision.Start> starts = new HashMap<>();
        for (ActiveAttempt entry : attempts.entries()) {
            ProcessIdentity worker = entry.control.worker();
            if (worker != null && !worker.equals(entry.recordedWorker) && entry.end == null && !entry.forgotten) {
                starts.put(entry, new Supervision.Start(entry.runId, Objects.requireNonNull(entry.token), worker));
            }
        }
        if (!starts.isEmpty()) {
            supervision.started(List.copyOf(starts.values()));
            starts.forEach((entry, start) -> entry.recordedWorker = start.worker());
        }
    }

    private DispatchRequest request(int slots) {
        return settings.request(slots, excludedTasks());
    }

    /** The tasks that still have a process on this host, even if the board thinks that they are free. */
    private Set<Long> excludedTasks() {
        Set<Long> excluded = new HashSet<>();
        for (ActiveAttempt entry : attempts.entries()) {
            if (entry.end == null && (entry.forgotten || board.boardLocation().spansHosts())) {
                excluded.add(entry.taskId);
            }
        }
        return excluded;
    }
}
