package io.kanban.dispatch.internal;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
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
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The loop's dealings with the board. Only the loop's thread calls it, and any call may be repeated after a failure. */
final class DispatcherPasses {
    static final long POLL_MILLIS = 1_000;

    private static final Logger LOG = LoggerFactory.getLogger(DispatcherPasses.class);
    /** A busy board changes all the time, and looking for cancels reads every running task. */
    private static final long RECONCILE_AFTER_CHANGE_MILLIS = 100;

    private static final long RECONCILE_MILLIS = 5_000;
    private static final long CONTENDED_MILLIS = 50;
    private static final long AFTER_FALSE_START_MILLIS = 1_000;

    private final BoardInternals board;
    private final Supervision supervision;
    private final DispatcherSettings settings;
    private final CommandStarter launcher;
    private final ActiveAttempts roster;
    private final AttemptLeases leases;
    private final Consumer<Task> onEnd;
    private boolean inStep;
    private boolean prepared;
    private long claimsResumeAt = Long.MIN_VALUE;
    private long reconciledAt;
    private long reconciledGeneration;

    private boolean idle;

    DispatcherPasses(
            BoardInternals board,
            DispatcherSettings settings,
            CommandStarter launcher,
            ActiveAttempts roster,
            AttemptLeases leases,
            Consumer<Task> onEnd) {
        this.leases = leases;
        this.board = board;
        this.supervision = board.supervision();
        this.settings = settings;
        this.launcher = launcher;
        this.roster = roster;
        this.onEnd = onEnd;
    }

    /** After a failure or a lost lock, the board may hold runs that the roster lacks, and the other way round. */
    void distrustRoster() {
        inStep = false;
        prepared = false;
        idle = false;
    }

    /**
     * Leaves the attempts to the new holder of the lock, since two watchers would verify twice. That holder may know
     * nothing of the runs that the board has forgotten, so those are still ended from here.
     */
    void handOver() throws InterruptedException {
        if (!roster.entries().isEmpty()) {
            roster.reconcile(supervision.holding(), false);
            roster.leave(entry -> !entry.forgotten);
            recordEnds(0);
        }
    }

    /** Whether the last pass found nothing running, and nothing worth waiting for. */
    boolean wasIdle() {
        return idle;
    }

    /** Does what is due, and returns how long the next pass can wait unless something happens. */
    long pass(boolean holdsLock, boolean claiming) throws IOException {
        idle = false;
        long wait = Math.min(POLL_MILLIS, reconcile(holdsLock));
        recordWorkers();
        if (claiming && !prepared) {
            // Ends are recorded first: a state directory that is full does not keep them from the board.
            recordEnds(0);
            launcher.prepare();
            prepared = true;
        }
        // The board counts no resource or lane slot for a process that it has forgotten, so nothing starts beside one.
        boolean mayClaim = claiming && MonotonicClock.now() >= claimsResumeAt && !roster.isEndingForgotten();
        int slots = mayClaim ? settings.workers() : 0;
        if (recordEnds(slots)) {
            return roster.running() < slots ? 0 : wait;
        }
        int free = slots - roster.entries().size();
        if (free <= 0) {
            return wait;
        }
        Supervision.Outlook outlook = supervision.outlook(request(free));
        if (outlook.claimable()) {
            return exchange(List.of(), free) > 0 ? 0 : CONTENDED_MILLIS;
        }
        idle = roster.entries().isEmpty() && !outlook.pending();
        return outlook.nextChange()
                .map(change -> Math.max(1, Duration.between(board.now(), change).toMillis() + 1))
                .filter(untilChange -> untilChange < wait)
                .orElse(wait);
    }

    /** Records the ends and refills their slots, in one transaction. False if no attempt has ended. */
    boolean recordEnds(int slots) {
        List<ActiveAttempts.Entry> ended = new ArrayList<>();
        for (ActiveAttempts.Entry entry : roster.entries()) {
            AttemptEnd end = entry.end;
            if (end != null) {
                ended.add(entry);
                if (end.kind() == AttemptEnd.Kind.NEVER_STARTED && entry.fresh) {
                    // The fault is this host's. Claiming on would only hand task after task back.
                    prepared = false;
                    claimsResumeAt = MonotonicClock.now() + AFTER_FALSE_START_MILLIS;
                }
            }
        }
        if (!ended.isEmpty()) {
            exchange(ended, prepared ? Math.max(0, slots - roster.entries().size() + ended.size()) : 0);
        }
        return !ended.isEmpty();
    }

    private int exchange(List<ActiveAttempts.Entry> ended, int free) {
        List<AttemptEnd> ends = new ArrayList<>();
        for (ActiveAttempts.Entry entry : ended) {
            if (entry.token != null) {
                ends.add(Objects.requireNonNull(entry.end).withToken(entry.token));
            }
        }
        long askedAt = MonotonicClock.now();
        Supervision.Pass pass = supervision.pass(ends, request(free));
        boolean allKnown = pass.ended().size() == ended.size();
        ended.forEach(entry -> roster.remove(entry, allKnown));
        if (!allKnown) {
            distrustRoster();
        }
        start(pass.claimed(), askedAt);
        for (Task task : pass.ended()) {
            String error =
                    task.status() == TaskStatus.DONE ? "" : task.lastError().orElse("");
            LOG.info("task {} is {}{}", task.id(), task.status(), error.isEmpty() ? "" : ": " + error);
            onEnd.accept(task);
        }
        return pass.claimed().size();
    }

    /** A claim that collides shows that the board was restored since the last look, and is handed back unused. */
    private void start(List<Attempt> claimed, long askedAt) {
        List<AttemptEnd> handedBack = new ArrayList<>();
        for (Attempt attempt : claimed) {
            if (roster.collides(attempt)) {
                handedBack.add(AttemptEnd.of(
                                attempt.run().id(),
                                AttemptEnd.Kind.NEVER_STARTED,
                                "a run that the board has forgotten must end first")
                        .withToken(attempt.token()));
            } else {
                leases.watch(
                        roster.start(attempt), attempt, askedAt, attempt.run().startedAt());
            }
        }
        if (!handedBack.isEmpty()) {
            distrustRoster();
            supervision.pass(handedBack, request(0));
        }
    }

    /** Returns how soon it is due again. */
    private long reconcile(boolean holdsLock) throws IOException {
        long now = MonotonicClock.now();
        long generation = board.wakeups().generation();
        // Even with no attempt it looks now and then: a restore on a server can bring runs back without any error.
        boolean quiet = generation == reconciledGeneration || roster.entries().isEmpty();
        long interval = quiet ? RECONCILE_MILLIS : RECONCILE_AFTER_CHANGE_MILLIS;
        long due = reconciledAt + interval;
        if (inStep && now < due) {
            return due - now;
        }
        List<Attempt> holding = supervision.holding();
        if (!inStep && holdsLock) {
            roster.adoptStrays(holding);
        }
        roster.reconcile(holding, holdsLock);
        if (!inStep) {
            leases.renew();
        }
        if (!inStep && holdsLock) {
            if (roster.entries().isEmpty()) {
                launcher.tidy();
            }
            inStep = true;
        }
        reconciledAt = now;
        reconciledGeneration = generation;
        return POLL_MILLIS;
    }

    /** The run file is what a successor relies on. The board's copy of the pid is for people, so it can come late. */
    private void recordWorkers() {
        Map<ActiveAttempts.Entry, Supervision.Start> starts = new HashMap<>();
        for (ActiveAttempts.Entry entry : roster.entries()) {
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

    /** A task that has a process here is never claimed, whatever the board believes. */
    private DispatchRequest request(int slots) {
        Set<Long> excluded = new HashSet<>();
        for (ActiveAttempts.Entry entry : roster.entries()) {
            if (entry.end == null && (entry.forgotten || board.site().spansHosts())) {
                excluded.add(entry.taskId);
            }
        }
        return settings.request(slots, excluded);
    }
}
