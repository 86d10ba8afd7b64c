package io.kanban.dispatch.internal;

import io.kanban.Board;
import io.kanban.dispatch.internal.ActiveAttempt.Watch;
import io.kanban.dispatch.internal.attempt.AttemptControl;
import io.kanban.dispatch.internal.attempt.AttemptSupervisor;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.attempt.StopCause;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.process.Threads;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempts that this dispatcher is supervising, each on its own thread. Only the loop's thread adds and removes
 * them; other threads may read them and ask them to stop.
 */
final class ActiveAttempts {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveAttempts.class);
    private static final long LEAVING_MILLIS = 10_000;
    private static final long SHORT_MILLIS = 20;
    private static final long SHARING_MILLIS = 5;

    private final BoardInternals board;
    private final DispatcherSettings settings;
    private final CommandStarter starter;
    private final WakeSignal loop;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("attempt"));
    private final Map<Long, ActiveAttempt> entries = new ConcurrentHashMap<>();
    private final ProblemLog bugs = new ProblemLog(LOG);
    private volatile boolean killing;

    ActiveAttempts(Board board, DispatcherSettings settings, CommandStarter starter, WakeSignal loop) {
        this.board = BoardInternals.of(board);
        this.settings = settings;
        this.starter = starter;
        this.loop = loop;
    }

    ActiveAttempt start(Attempt attempt) {
        LOG.info("{} starts: {}", attempt, attempt.task().title());
        return supervise(attempt, true);
    }

    /** Whether a newly claimed attempt has the same task or run id as one that is still active here. */
    boolean collides(Attempt attempt) {
        return entries.containsKey(attempt.run().id())
                || entries.values().stream()
                        .anyMatch(entry -> entry.taskId == attempt.task().id() && entry.end == null);
    }

    /**
     * Brings the entries into line with the board: adopts runs that have no entry, and stops those that were cancelled
     * or that the board has forgotten. If a forgotten run has the same id as a new one, the new one is adopted only
     * after it has gone, because the two would share a run file.
     */
    void reconcile(List<Attempt> holding, boolean mayAdopt) {
        Set<Long> held = new HashSet<>();
        for (Attempt attempt : holding) {
            if (mayAdopt && !entries.containsKey(attempt.run().id())) {
                LOG.info("adopting {}", attempt);
                supervise(attempt, false).recordedWorker = attempt.supervisor();
            }
            ActiveAttempt entry = find(attempt).orElse(null);
            if (entry != null) {
                held.add(entry.runId);
                entry.follow(attempt);
            }
        }
        for (ActiveAttempt entry : entries.values()) {
            if (!held.contains(entry.runId)) {
                entry.forgotten = true;
                entry.control.stop(StopCause.FORGOTTEN);
            }
        }
    }

    /**
     * Finds run files that match neither an entry nor a run on the board, and ends their processes. Call it before
     * {@link #reconcile}.
     */
    void adoptStrays(List<Attempt> holding) throws IOException {
        BoardLocation boardLocation = board.boardLocation();
        Map<Long, Attempt> held = new HashMap<>();
        holding.forEach(attempt -> held.put(attempt.run().id(), attempt));
        for (long runId : RunFile.runIds(boardLocation.runState())) {
            RunFile file = RunFile.of(boardLocation.runState(), runId);
            Attempt sameId = held.get(runId);
            if (entries.containsKey(runId) || (sameId != null && !file.isAnothers(AttemptSupervisor.markOf(sameId)))) {
                continue;
            }
            Optional<RunFile.Contents> run = file.read();
            if (run.isEmpty()) {
                starter.forget(runId);
                continue;
            }
            RunFile.Header header = run.get().header();
            ActiveAttempt entry =
                    new ActiveAttempt(runId, header.taskId(), null, header.mark(), new AttemptControl(loop::signal));
            entry.forgotten = true;
            Watch watch = () -> {
                AttemptSupervisor.endStray(boardLocation, settings, starter, file, run.get(), entry.control);
                return AttemptEnd.of(runId, AttemptEnd.Kind.INTERRUPTED, null);
            };
            enter(entry, watch, watch);
        }
    }

    Collection<ActiveAttempt> entries() {
        return entries.values();
    }

    Optional<ActiveAttempt> find(Attempt attempt) {
        return Optional.ofNullable(entries.get(attempt.run().id()))
                .filter(entry -> attempt.token().equals(entry.token));
    }

    /** Whether processes that the board has forgotten are still being ended, not counting those that cannot be. */
    boolean isEndingForgotten() {
        return entries.values().stream()
                .anyMatch(entry -> entry.forgotten
                        && entry.end == null
                        && entry.control.problem().isEmpty());
    }

    /** How many attempts may still have processes. */
    int running() {
        int running = 0;
        for (ActiveAttempt entry : entries.values()) {
            running += entry.end == null ? 1 : 0;
        }
        return running;
    }

    /** How many entries take a hook's slot. */
    int deliveries() {
        int deliveries = 0;
        for (ActiveAttempt entry : entries.values()) {
            deliveries += entry.hookLane == null ? 0 : 1;
        }
        return deliveries;
    }

    /** How many entries take a worker's slot. */
    int workers() {
        return entries.size() - deliveries();
    }

    Optional<String> problem() {
        return entries.values().stream()
                .flatMap(entry -> entry.control.problem().stream())
                .findFirst();
    }

    /**
     * Drops the entry and its files. If the board did not know the run, the board may have been replaced, so the files
     * are kept if they belong to another run with the same id.
     */
    void remove(ActiveAttempt entry, boolean knownToBoard) {
        entries.remove(entry.runId);
        if (knownToBoard
                || !RunFile.of(board.boardLocation().runState(), entry.runId).isAnothers(entry.mark)) {
            starter.forget(entry.runId);
        }
    }

    /**
     * If an attempt has ended soon after its start, this waits a moment for the others that have only just started. They
     * are probably as short, and a commit costs more than such a job, so their ends should share one.
     */
    void awaitShortOnes() throws InterruptedException {
        long now = MonotonicClock.now();
        List<ActiveAttempt> young = new ArrayList<>();
        boolean anyEnded = false;
        for (ActiveAttempt entry : entries.values()) {
            if (entry.fresh && now - entry.enteredAt < SHORT_MILLIS) {
                young.add(entry);
                anyEnded |= entry.end != null;
            }
        }
        if (anyEnded) {
            for (ActiveAttempt entry : young) {
                entry.awaitThreadEnd(now + SHARING_MILLIS - MonotonicClock.now());
            }
        }
    }

    /** Ends every attempt, and any that is added later. */
    void killAll() {
        killing = true;
        stopAll(StopCause.SHUTDOWN);
    }

    void stopAll(StopCause cause) {
        entries.values().forEach(entry -> entry.control.stop(cause));
    }

    /** Stops watching these attempts. Those that have ended stay, so that their ends can still be recorded. */
    void leave(Predicate<ActiveAttempt> which) throws InterruptedException {
        List<ActiveAttempt> left = entries.values().stream().filter(which).toList();
        left.forEach(entry -> entry.control.leave());
        long giveUpAt = MonotonicClock.now() + LEAVING_MILLIS;
        for (ActiveAttempt entry : left) {
            if (!entry.awaitThreadEnd(giveUpAt - MonotonicClock.now()) || entry.end == null) {
                entries.remove(entry.runId);
            }
        }
    }

    void close() {
        threads.shutdown();
    }

    private ActiveAttempt supervise(Attempt attempt, boolean fresh) {
        ActiveAttempt entry = new ActiveAttempt(
                attempt.run().id(),
                attempt.task().id(),
                attempt.token(),
                AttemptSupervisor.markOf(attempt),
                new AttemptControl(loop::signal));
        entry.fresh = fresh;
        entry.hookLane =
                DeliveryNames.isHookLane(attempt.task().lane()) ? attempt.task().lane() : null;
        Supplier<AttemptSupervisor> supervisor =
                () -> new AttemptSupervisor(board, settings, starter, attempt, entry.control);
        Watch adoption = () -> supervisor.get().adopt();
        enter(entry, fresh ? () -> supervisor.get().start() : adoption, adoption);
        return entry;
    }

    private void enter(ActiveAttempt entry, Watch first, Watch again) {
        entries.put(entry.runId, entry);
        if (killing) {
            entry.control.stop(StopCause.SHUTDOWN);
        }
        try {
            threads.execute(() -> {
                try {
                    entry.watch(first, again, bugs);
                } finally {
                    loop.signal();
                }
            });
        } catch (RuntimeException | OutOfMemoryError noThread) {
            // The next call of reconcile() will adopt the attempt.
            entries.remove(entry.runId);
            throw new IllegalStateException("cannot start a thread: " + noThread.getMessage(), noThread);
        }
    }
}
