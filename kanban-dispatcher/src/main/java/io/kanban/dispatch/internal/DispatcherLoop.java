package io.kanban.dispatch.internal;

import io.kanban.Board;
import io.kanban.KanbanException;
import io.kanban.Task;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.attempt.StopCause;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running dispatcher. Its main thread repeats a pass, which records the attempts that have ended and claims new
 * tasks. That thread never waits for a process, because each attempt has its own. Whatever else must go on while a pass
 * is blocked is in {@link BackgroundThreads}.
 */
public final class DispatcherLoop {
    private static final Logger LOG = LoggerFactory.getLogger(DispatcherLoop.class);
    private static final long FIRST_RETRY_MILLIS = 50;
    private static final long AWAITING_DELIVERIES_MILLIS = 100;

    private final BoardInternals board;
    private final DispatcherSettings settings;
    private final WakeSignal wakeSignal = new WakeSignal();
    private final LockOwnership ownership;
    private final CommandStarter starter;
    private final ActiveAttempts attempts;
    private final AttemptLeases leases;
    private final DeliverySlots deliveries;
    private final DispatcherPasses passes;
    private final HealthPublisher health;
    private final PeriodicMaintenance maintenance;
    private final ControlFiles controlFiles;
    private final ProblemLog problems = new ProblemLog(LOG);
    private final BackgroundThreads background;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Queue<CompletableFuture<Boolean>> idleWaiters = new ConcurrentLinkedQueue<>();
    private volatile @Nullable StopMode stopMode;
    private volatile @Nullable RuntimeException fatal;
    private volatile boolean endsWhenIdle;

    /**
     * Creates a dispatcher without starting it. It releases the lock when it ends.
     *
     * @param onEnd called on the loop's thread with each attempt's task, once the attempt's end is recorded
     */
    public DispatcherLoop(Board board, DispatcherSettings settings, DispatcherLock lock, Consumer<Task> onEnd) {
        this.board = BoardInternals.of(board);
        this.settings = settings;
        ownership = new LockOwnership(this.board.boardLocation(), lock);
        starter = new CommandStarter(board, settings);
        attempts = new ActiveAttempts(board, settings, starter, wakeSignal);
        leases = new AttemptLeases(this.board, settings.killGrace(), attempts);
        deliveries = new DeliverySlots(this.board, attempts);
        passes = new DispatcherPasses(this.board, settings, starter, attempts, leases, deliveries, onEnd);
        maintenance = new PeriodicMaintenance(board, settings.environment());
        health = new HealthPublisher(this.board, settings);
        controlFiles = new ControlFiles(this.board.boardLocation(), ownership, health, this::status, this::stop);
        background = new BackgroundThreads(this.board);
    }

    /** The log file of a dispatcher started with {@code --detach}. */
    public static Path detachedLog(Path stateDirectory) {
        return stateDirectory.resolve("dispatcher.log");
    }

    public DispatcherLoop start() {
        background.serve(controlFiles);
        background.signalChanges(wakeSignal);
        background.keepHouse(starter, detachedLog(board.boardLocation().stateDirectory()));
        if (board.boardLocation().spansHosts()) {
            background.renew(leases);
        }
        background.fireSchedulesAndHooksWhile(() -> stopMode == null && ownership.isHeld());
        if (!settings.scratchBoard()) {
            maintenance.start();
        }
        new Thread(this::runToEnd, "kanban-dispatcher").start();
        return this;
    }

    public void endWhenIdle() {
        endsWhenIdle = true;
        wakeSignal.signal();
    }

    /**
     * Asks the dispatcher to end, and returns at once. If this is called before {@link #start}, the dispatcher claims
     * nothing and only deals with the attempts that it adopts.
     */
    public synchronized void stop(StopMode asked) {
        StopMode mode = asked == StopMode.LEAVE && board.boardLocation().spansHosts() ? StopMode.DRAIN : asked;
        if (stopMode != StopMode.KILL) {
            stopMode = mode;
        }
        if (mode == StopMode.KILL) {
            attempts.killAll();
        }
        wakeSignal.signal();
    }

    /** How it was asked to end, if it was. */
    public Optional<StopMode> stopMode() {
        return Optional.ofNullable(stopMode);
    }

    /** Returns whether the dispatcher ended in time. If an error ended it, that error is thrown. */
    public boolean awaitEnd(Duration timeout) throws InterruptedException {
        boolean over = ended.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (over && fatal != null) {
            throw fatal;
        }
        return over;
    }

    /** Stops the dispatcher and waits for it, even if interrupted. Workers keep running unless a kill was asked for. */
    public void close() {
        stop(StopMode.LEAVE);
        boolean interrupted = false;
        while (ended.getCount() > 0) {
            try {
                ended.await();
            } catch (InterruptedException later) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Completes with true once a pass that began after this call finds nothing to do, or with false if the dispatcher
     * ends first.
     */
    public CompletableFuture<Boolean> whenIdle() {
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        idleWaiters.add(waiter);
        if (ended.getCount() == 0) {
            waiter.complete(false);
        }
        wakeSignal.signal();
        return waiter;
    }

    public DispatcherStatus status() {
        return health.status(stopMode != null, attempts.running(), problem());
    }

    private Optional<String> problem() {
        return ownership.problem().or(problems::problem).or(attempts::problem).or(maintenance::problem);
    }

    private void runToEnd() {
        try {
            LOG.info("dispatching {} with {} workers", board.boardLocation(), settings.workers());
            loop();
        } catch (InterruptedException interrupted) {
            LOG.warn("the dispatcher's thread was interrupted");
        } catch (RuntimeException failure) {
            fatal = failure;
        } catch (Error failure) {
            fatal = new IllegalStateException(failure);
        } finally {
            shutDown();
        }
    }

    private void loop() throws InterruptedException {
        long retry = FIRST_RETRY_MILLIS;
        while (stopMode != StopMode.LEAVE) {
            boolean stopping = stopMode != null;
            List<CompletableFuture<Boolean>> waiters = List.copyOf(idleWaiters);
            boolean untilIdle = endsWhenIdle;
            try {
                long wait = pass(stopping);
                boolean idle = passes.wasIdle() && !stopping && (untilIdle || !waiters.isEmpty());
                if (idle) {
                    // The ticker's thread may be about to add a task, such as a hook's for the last one that ended.
                    board.ticker().tick();
                    if (untilIdle) {
                        board.deliveries().endGathering();
                    }
                    wait = pass(false);
                    idle = passes.wasIdle();
                }
                if (!idle) {
                    deliveries.carryOn();
                } else if (!deliveries.areAllTried(untilIdle)) {
                    idle = false;
                    wait = Math.min(wait, AWAITING_DELIVERIES_MILLIS);
                }
                problems.clear("the board answers again");
                controlFiles.publishIfChanged(problem());
                retry = FIRST_RETRY_MILLIS;
                if (idle) {
                    waiters.forEach(waiter -> waiter.complete(true));
                }
                idleWaiters.removeIf(CompletableFuture::isDone);
                if (stopping ? attempts.entries().isEmpty() : untilIdle && idle) {
                    return;
                }
                wakeSignal.await(wait);
            } catch (IOException | RuntimeException failure) {
                rethrowIfFatal(failure);
                LOG.debug("a pass failed", failure);
                problems.raise(ProblemLog.describe(failure));
                controlFiles.publishIfChanged(problem());
                passes.requireReconcile();
                if (stopping && attempts.running() == 0) {
                    return; // The run files keep the results for the next dispatcher.
                }
                // A plain sleep, because a failing board may send wake-ups continuously.
                Thread.sleep(retry);
                retry = Math.min(retry * 2, DispatcherPasses.POLL_MILLIS);
            }
        }
    }

    private long pass(boolean stopping) throws IOException, InterruptedException {
        LockOwnership.Hold hold = ownership.check();
        if (hold != LockOwnership.Hold.KEPT) {
            passes.requireReconcile();
        }
        if (hold == LockOwnership.Hold.MISSING || hold == LockOwnership.Hold.GONE) {
            if (hold == LockOwnership.Hold.GONE) {
                endWithoutBoard();
            }
            return BackgroundThreads.INTERVAL.toMillis();
        } else if (hold == LockOwnership.Hold.TAKEN_OVER) {
            passes.handOver();
            return DispatcherPasses.POLL_MILLIS;
        }
        boolean holdsLock = hold != LockOwnership.Hold.LOST;
        long wait = passes.pass(holdsLock, holdsLock && !stopping);
        health.passed(ownership.problem().or(attempts::problem).or(maintenance::problem));
        return wait;
    }

    /**
     * Ends the dispatcher, by throwing, once its workers are dealt with. If a file board was moved, they keep running,
     * since their run files moved with it. Otherwise they are ended first, because no dispatcher could find them again
     * or renew their leases.
     */
    private void endWithoutBoard() {
        boolean onServer = board.boardLocation().spansHosts();
        if (onServer || ownership.movedTo().isEmpty()) {
            attempts.stopAll(StopCause.REMOVED);
            if (attempts.running() > 0 && attempts.problem().isEmpty()) {
                return;
            }
        }
        if (onServer) {
            passes.recordEnds(0);
            board.supervision().withdraw();
        }
        throw ownership.goneError();
    }

    /**
     * Rethrows errors that waiting cannot cure. For example, a newer format needs a newer dispatcher, and that one
     * needs our lock.
     */
    private static void rethrowIfFatal(Exception failure) {
        if (failure instanceof KanbanException known
                && Set.of("closed", "format_too_new", "board_moved", "board_gone")
                        .contains(known.code())) {
            throw known;
        }
    }

    private void shutDown() {
        int left = attempts.running();
        try {
            attempts.leave(entry -> true);
            if (problems.problem().isEmpty() && fatal == null) {
                passes.recordEnds(0);
                if (ownership.isHeld()) {
                    board.supervision().withdraw();
                }
            }
        } catch (InterruptedException | RuntimeException failure) {
            LOG.warn("the last pass failed: {}", ProblemLog.describe(failure));
        } finally {
            try {
                background.close();
                maintenance.close();
                attempts.close();
                starter.close(left > 0 || !ownership.isHeld());
                LOG.info("the dispatcher has ended{}", left == 0 ? "" : "; workers left running: " + left);
            } finally {
                controlFiles.remove();
                ownership.close();
                ended.countDown();
                idleWaiters.forEach(waiter -> waiter.complete(false));
            }
        }
    }
}
