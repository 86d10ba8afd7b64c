package io.kanban.dispatch.internal;

import io.kanban.Board;
import io.kanban.KanbanException;
import io.kanban.Task;
import io.kanban.dispatch.internal.attempt.AttemptLog;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.attempt.StopCause;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ChangeWatcher;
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
 * A running dispatcher. One thread makes the passes and never waits for a process; each attempt has its own; a sentry
 * answers {@code stop} and {@code status} even while the board makes the loop wait.
 */
public final class DispatcherLoop {
    private static final Logger LOG = LoggerFactory.getLogger(DispatcherLoop.class);
    private static final Duration SENTRY_INTERVAL = Duration.ofMillis(250);
    private static final Duration TRIM_INTERVAL = Duration.ofMinutes(1);
    private static final long FIRST_RETRY_MILLIS = 50;

    private final BoardInternals board;
    private final DispatcherSettings settings;
    private final WakeSignal bell = new WakeSignal();
    private final LockOwnership tenure;
    private final CommandStarter launcher;
    private final ActiveAttempts roster;
    private final AttemptLeases leases;
    private final DispatcherPasses passes;
    private final HealthPublisher health;
    private final PeriodicMaintenance caretaker;
    private final StopRequest stopRequests;
    private final ProblemLog trouble = new ProblemLog(LOG);
    private final PeriodicTasks sentry = new PeriodicTasks("sentry");
    private final PeriodicTasks listener = new PeriodicTasks("listener");
    private final PeriodicTasks renewer = new PeriodicTasks("leases");
    private final PeriodicTasks chores = new PeriodicTasks("chores");
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Queue<CompletableFuture<Boolean>> idleWaiters = new ConcurrentLinkedQueue<>();
    private volatile @Nullable StopMode stopMode;
    private volatile @Nullable RuntimeException fatal;
    private volatile boolean endsWhenIdle;

    /**
     * A dispatcher that is yet to be started. It releases the lock when it ends.
     *
     * @param onEnd told of each attempt's task once its end is recorded, on the loop's thread
     */
    public DispatcherLoop(Board board, DispatcherSettings settings, DispatcherLock lock, Consumer<Task> onEnd) {
        this.board = BoardInternals.of(board);
        this.settings = settings;
        tenure = new LockOwnership(this.board.site(), lock);
        launcher = new CommandStarter(board, settings);
        roster = new ActiveAttempts(board, settings, launcher, bell);
        leases = new AttemptLeases(this.board, settings.killGrace(), roster);
        passes = new DispatcherPasses(this.board, settings, launcher, roster, leases, onEnd);
        caretaker = new PeriodicMaintenance(board, settings.environment());
        health = new HealthPublisher(this.board, settings);
        stopRequests = new StopRequest(this.board.site().stateDirectory(), health.instance());
    }

    /** Where the messages of a dispatcher go that has no terminal and no service manager. */
    public static Path detachedLog(Path stateDirectory) {
        return stateDirectory.resolve("dispatcher.log");
    }

    public DispatcherLoop start() {
        // One chore, because waking up is most of what an idle dispatcher costs.
        sentry.every(Duration.ZERO, SENTRY_INTERVAL, "read stop requests or write the status file", () -> {
            try {
                readStopRequest();
            } finally {
                writeStatus();
            }
        });
        listener.every(Duration.ZERO, SENTRY_INTERVAL, "listen for changes", this::listen);
        chores.every(TRIM_INTERVAL, TRIM_INTERVAL, "dismiss spare keepers", launcher::dismissSpareKeepers);
        AttemptLog ownLog = AttemptLog.ofDispatcher(detachedLog(board.site().stateDirectory()));
        chores.every(TRIM_INTERVAL, TRIM_INTERVAL, "cap the dispatcher's log", () -> ownLog.keepCap(true));
        if (board.site().spansHosts()) {
            renewer.every(Duration.ZERO, Duration.ofMillis(FIRST_RETRY_MILLIS), "renew leases", leases::keep);
        }
        caretaker.start();
        new Thread(this::live, "kanban-dispatcher").start();
        return this;
    }

    public void endWhenIdle() {
        endsWhenIdle = true;
        bell.ring();
    }

    /** Asks it to end, and returns at once. Before {@link #start}, this makes one that only settles what it adopts. */
    public synchronized void stop(StopMode asked) {
        StopMode mode = asked == StopMode.LEAVE && board.site().spansHosts() ? StopMode.DRAIN : asked;
        if (stopMode != StopMode.KILL) {
            stopMode = mode;
        }
        if (mode == StopMode.KILL) {
            roster.killAll();
        }
        bell.ring();
    }

    /** How it was asked to end, if it was. */
    public Optional<StopMode> stopMode() {
        return Optional.ofNullable(stopMode);
    }

    /** Whether it has ended within the time. It throws what ended it, if the board became unusable. */
    public boolean awaitEnd(Duration timeout) throws InterruptedException {
        boolean over = ended.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (over && fatal != null) {
            throw fatal;
        }
        return over;
    }

    /** Leaves the workers, unless they are being killed, and waits for the end whatever interrupts. */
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

    /** Completes with true once a pass that began after this call finds nothing to do, or false if it ends first. */
    public CompletableFuture<Boolean> whenIdle() {
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        idleWaiters.add(waiter);
        if (ended.getCount() == 0) {
            waiter.complete(false);
        }
        bell.ring();
        return waiter;
    }

    public DispatcherStatus status() {
        return health.status(stopMode != null, roster.running(), problem());
    }

    private Optional<String> problem() {
        return tenure.problem().or(trouble::problem).or(roster::problem).or(caretaker::problem);
    }

    private void live() {
        try {
            LOG.info("dispatching {} with {} workers", board.site(), settings.workers());
            loop();
        } catch (InterruptedException interrupted) {
            LOG.warn("the dispatcher's thread was interrupted");
        } catch (RuntimeException failure) {
            fatal = failure;
        } catch (Error failure) {
            fatal = new IllegalStateException(failure);
        } finally {
            windUp();
        }
    }

    private void loop() throws InterruptedException {
        long retry = FIRST_RETRY_MILLIS;
        while (stopMode != StopMode.LEAVE) {
            boolean stopping = stopMode != null;
            List<CompletableFuture<Boolean>> waiters = List.copyOf(idleWaiters);
            try {
                long wait = pass(stopping);
                trouble.clear("the board answers again");
                publishChangedProblem();
                retry = FIRST_RETRY_MILLIS;
                if (passes.wasIdle()) {
                    waiters.forEach(waiter -> waiter.complete(true));
                }
                idleWaiters.removeIf(CompletableFuture::isDone);
                if (stopping ? roster.entries().isEmpty() : endsWhenIdle && passes.wasIdle()) {
                    return;
                }
                bell.await(wait);
            } catch (IOException | RuntimeException failure) {
                giveUpIfHopeless(failure);
                LOG.debug("a pass failed", failure);
                trouble.raise(ProblemLog.describe(failure));
                publishChangedProblem();
                passes.distrustRoster();
                if (stopping && roster.running() == 0) {
                    return; // The run files keep the results for the next dispatcher.
                }
                // Not the bell: a failing board may ring it without pause.
                Thread.sleep(retry);
                retry = Math.min(retry * 2, DispatcherPasses.POLL_MILLIS);
            }
        }
    }

    private long pass(boolean stopping) throws IOException, InterruptedException {
        LockOwnership.Hold hold = tenure.check();
        if (hold != LockOwnership.Hold.KEPT) {
            passes.distrustRoster();
        }
        if (hold == LockOwnership.Hold.MISSING || hold == LockOwnership.Hold.GONE) {
            if (hold == LockOwnership.Hold.GONE) {
                endWithoutBoard();
            }
            return SENTRY_INTERVAL.toMillis();
        } else if (hold == LockOwnership.Hold.USURPED) {
            passes.handOver();
            return DispatcherPasses.POLL_MILLIS;
        }
        boolean holdsLock = hold != LockOwnership.Hold.LOST;
        long wait = passes.pass(holdsLock, holdsLock && !stopping);
        health.passed(tenure.problem().or(roster::problem).or(caretaker::problem));
        return wait;
    }

    /**
     * Throws once the workers are dealt with. Those of a moved board run on, since their run files moved with it. No
     * dispatcher could find the others again, or their leases would lapse, so they are ended first.
     */
    private void endWithoutBoard() {
        boolean onServer = board.site().spansHosts();
        if (onServer || tenure.movedTo().isEmpty()) {
            roster.stopAll(StopCause.REMOVED);
            if (roster.running() > 0 && roster.problem().isEmpty()) {
                return;
            }
        }
        if (onServer) {
            passes.recordEnds(0);
            board.supervision().withdraw();
        }
        throw tenure.departure();
    }

    /** A newer format needs a newer dispatcher, which needs the lock. Anything else may be mended while this one waits. */
    private static void giveUpIfHopeless(Exception failure) {
        if (failure instanceof KanbanException known
                && Set.of("closed", "format_too_new", "board_moved", "board_gone")
                        .contains(known.code())) {
            throw known;
        }
    }

    private void windUp() {
        int left = roster.running();
        try {
            roster.leave(entry -> true);
            if (trouble.problem().isEmpty() && fatal == null) {
                passes.recordEnds(0);
                if (tenure.isHeld()) {
                    board.supervision().withdraw();
                }
            }
        } catch (InterruptedException | RuntimeException failure) {
            LOG.warn("the last pass failed: {}", ProblemLog.describe(failure));
        } finally {
            try {
                List.of(sentry, listener, renewer, chores).forEach(PeriodicTasks::close);
                caretaker.close();
                roster.close();
                launcher.close(left > 0 || !tenure.isHeld());
                LOG.info("the dispatcher has ended{}", left == 0 ? "" : "; workers left running: " + left);
            } finally {
                if (tenure.isHeld()) {
                    health.removeFile();
                    stopRequests.removeFile();
                }
                tenure.close();
                ended.countDown();
                idleWaiters.forEach(waiter -> waiter.complete(false));
            }
        }
    }

    private void readStopRequest() throws IOException {
        if (tenure.isHeld()) {
            stopRequests.receive().ifPresent(this::stop);
        }
    }

    private void writeStatus() throws IOException {
        Optional<Path> directory = tenure.isHeld() ? Optional.of(board.site().stateDirectory()) : tenure.movedTo();
        if (directory.isPresent()) {
            health.write(directory.get(), this::status);
        }
    }

    /** Not left to the sentry: whoever sees the work of the next pass must not still be told of an old problem. */
    private void publishChangedProblem() {
        try {
            if (!health.hasPublished(problem())) {
                writeStatus();
            }
        } catch (IOException reportedByTheSentry) {
            LOG.debug("cannot write the status file", reportedByTheSentry);
        }
    }

    private void listen() throws InterruptedException {
        ChangeWatcher changes = new ChangeWatcher(board.wakeups());
        // This ends on a timeout, and at once on a closed board. It is called again after an interval, so it cannot
        // spin.
        do {
            bell.ring();
        } while (changes.await(TRIM_INTERVAL));
    }
}
