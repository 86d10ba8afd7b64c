package io.kanban.cli.command.dispatch;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.Explanation;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.TryLaterException;
import io.kanban.WaitResult;
import io.kanban.cli.framework.CommandContext;
import io.kanban.dispatch.internal.DispatcherLoop;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Deliveries;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a batch to its end for {@code run} and {@code map}. It dispatches the batch itself whenever the dispatcher lock is free,
 * and otherwise watches another dispatcher do so.
 */
final class BatchRun {
    private static final long LOOK_MILLIS = 200;
    private static final long INPUT_MILLIS = 50;
    private static final long EXPLAIN_MILLIS = 2_000;
    private static final int MOST_STEPS = 200;
    private static final Set<String> NEEDS_SOMEONE =
            Set.of("lane_paused", "awaiting_claim", "other_host", "no_command", "signal");

    private final Board board;
    private final DispatcherSettings settings;
    private final String batch;
    private final TaskQuery query;
    private final LockFile lock;
    private final BatchProgress progress;
    private @Nullable DispatcherLoop dispatch;
    private boolean yielded;
    private long explainAt = MonotonicClock.now() + EXPLAIN_MILLIS;
    private boolean timedOut;

    /** What a command does on the same thread while its batch runs. */
    interface Companion {
        /** Called a few times a second. Returns whether it may still add tasks to the batch. */
        boolean look() throws IOException;

        /** Called when the batch has settled although more tasks may come. */
        default void settled() throws IOException {}
    }

    BatchRun(CommandContext call, DispatcherSettings settings, String batch, BatchProgress progress) {
        this.board = call.board();
        this.settings = settings;
        this.batch = batch;
        this.query = queryOf(batch);
        this.lock = LockFile.of(board);
        this.progress = progress;
    }

    static TaskQuery queryOf(String batch) {
        return TaskQuery.builder().batch(batch).includeArchived(true).build();
    }

    /**
     * Returns how the batch settled; empty if a signal, {@code kanban stop} or the deadline came first.
     *
     * @param deadline on the {@link MonotonicClock}; null for none
     */
    Optional<WaitResult> run(DispatcherHost host, Companion companion, @Nullable Long deadline)
            throws IOException, InterruptedException {
        try {
            long countAt = MonotonicClock.now();
            while (!timedOut
                    && host.signal().isEmpty()
                    && (dispatch == null || dispatch.stopMode().isEmpty())) {
                try {
                    boolean late = deadline != null && MonotonicClock.now() >= deadline;
                    if (dispatch == null
                            && !late
                            && (!yielded || first(TaskStatus.READY).isPresent() || hasAttempts())) {
                        offerToDispatch(host);
                    }
                    boolean growing = companion.look();
                    boolean busy = !late && waitWhileBusy(LOOK_MILLIS);
                    long began = MonotonicClock.now();
                    if ((busy || growing) && began < countAt) {
                        Thread.sleep(busy ? 0 : INPUT_MILLIS);
                        continue;
                    }
                    WaitResult result =
                            board.tasks().await(query, Duration.ofMillis(busy || late || growing ? 0 : LOOK_MILLIS));
                    boolean settled = !result.timedOut() && !awaitsProcesses();
                    if (settled && !growing) {
                        tryDeliveries(host);
                        return Optional.of(result);
                    } else if (settled) {
                        companion.settled();
                    } else if (late) {
                        timedOut = true;
                    }
                    // Count a large batch less often, so that counting does not slow down running it. The limit by
                    // size keeps one slow count, such as the first, from freezing a small batch's progress.
                    long size = result.counts().values().stream()
                            .mapToLong(Long::longValue)
                            .sum();
                    long rest = Math.min(20 * (MonotonicClock.now() - began), size / 10);
                    countAt = began + Math.max(LOOK_MILLIS, rest);
                    progress.show(batch, result.counts());
                    explainStall();
                } catch (TryLaterException | BoardDamagedException passing) {
                    progress.tellOnce("waiting for the board: " + ProblemLog.describe(passing));
                    timedOut = deadline != null && MonotonicClock.now() >= deadline;
                    Thread.sleep(timedOut ? 0 : EXPLAIN_MILLIS);
                }
            }
            if (timedOut) {
                host.kill();
            }
            host.awaitEnd();
            return Optional.empty();
        } finally {
            progress.finish();
        }
    }

    /** Whether the deadline ended {@link #run}. */
    boolean timedOut() {
        return timedOut;
    }

    /** Stays until the hooks' deliveries have had one attempt, from our own dispatcher or from the one that has the lock. */
    private void tryDeliveries(DispatcherHost host) throws IOException, InterruptedException {
        if (board.hooks().list().isEmpty()) {
            return;
        }
        BoardInternals internals = BoardInternals.of(board);
        internals.ticker().tick();
        Instant waitUntil = internals.now().plus(Deliveries.PATIENCE);
        while (dispatch == null
                && host.signal().isEmpty()
                && internals.deliveries().anyUntriedSince(Instant.EPOCH, true, waitUntil)) {
            Optional<DispatcherLock> taken = lock.tryAcquire(DispatcherLock.DISPATCHER);
            if (taken.isPresent()) {
                dispatch = host.start(settings, taken.get(), task -> {}, unstarted -> {});
            } else if (DispatcherStatus.read(lock.stateDirectory(), lock.status())
                    .filter(other -> !other.stopping() && other.problem().isEmpty())
                    .isEmpty()) {
                return;
            }
            Thread.sleep(LOOK_MILLIS);
        }
        if (dispatch != null) {
            dispatch.endWhenIdle();
            host.awaitEnd();
        }
    }

    private void offerToDispatch(DispatcherHost host) throws IOException {
        Optional<DispatcherLock> taken = lock.tryAcquire(DispatcherLock.DISPATCHER);
        if (taken.isPresent()) {
            yielded = false;
            dispatch = host.start(settings, taken.get(), progress::ended, unstarted -> {});
            return;
        }
        LockStatus status = lock.status();
        Optional<DispatcherStatus> other = DispatcherStatus.read(lock.stateDirectory(), status);
        if (other.isPresent() && takesAll(other.get())) {
            progress.tellOnce(status.holder() + " runs this batch, with its own environment and workers");
        } else if (other.isPresent() || (status.isHeld() && !DispatcherLock.DISPATCHER.equals(status.role()))) {
            progress.tellOnce("waiting for the lock: " + status.holder() + " holds it, and will not take "
                    + (other.isPresent() && other.get().batch() == null ? "all of " : "") + "this batch's tasks");
        }
    }

    private boolean takesAll(DispatcherStatus other) {
        return !other.stopping()
                && (other.batch() == null || batch.equals(other.batch()))
                && (other.lanes().isEmpty()
                        || board.tasks()
                                .list(query.toBuilder()
                                        .status(TaskStatus.READY)
                                        .limit(1_000)
                                        .build())
                                .allMatch(task -> other.lanes().contains(task.lane())));
    }

    /**
     * Waits while our own dispatcher is busy, since reading the board after each of its commits would only slow it
     * down.
     */
    private boolean waitWhileBusy(long millis) throws InterruptedException {
        if (dispatch == null) {
            return false;
        }
        CompletableFuture<Boolean> idle = dispatch.whenIdle();
        try {
            if (!idle.get(millis, TimeUnit.MILLISECONDS)) {
                dispatch.awaitEnd(Duration.ZERO);
            }
            return false;
        } catch (ExecutionException | TimeoutException stillBusy) {
            return true;
        } finally {
            idle.complete(false);
        }
    }

    /** A worker that has reported, or was cancelled, still needs its dispatcher until its processes are gone. */
    private boolean awaitsProcesses() {
        return dispatch != null && hasAttempts();
    }

    private boolean hasAttempts() {
        return BoardInternals.of(board).supervision().holding().stream()
                .anyMatch(attempt -> attempt.task().batch().equals(Optional.of(batch)));
    }

    private void explainStall() {
        if (MonotonicClock.now() < explainAt) {
            return;
        }
        explainAt = MonotonicClock.now() + EXPLAIN_MILLIS;
        Optional<Explanation> root =
                first(TaskStatus.READY).or(() -> first(TaskStatus.TODO)).map(this::rootCause);
        if (root.isEmpty()) {
            return;
        }
        Explanation why = root.get();
        boolean outsider =
                why.reason().equals("no_dispatcher") && !why.task().batch().equals(Optional.of(batch));
        boolean closed = why.reason().endsWith("_full") && why.waitingFor().isEmpty();
        if (outsider || closed || NEEDS_SOMEONE.contains(why.reason())) {
            progress.tellOnce(
                    "task " + why.task().id() + (outsider ? ", which this batch needs: " : ": ") + why.message());
        }
        if (outsider && dispatch != null && dispatch.status().running() == 0) {
            // The batch needs a task outside it, which our dispatcher will not run. Release the lock so that another
            // can.
            dispatch.close();
            dispatch = null;
            yielded = true;
        }
    }

    private Optional<Task> first(TaskStatus status) {
        return board.tasks()
                .list(query.toBuilder().status(status).limit(1).build())
                .findFirst();
    }

    private Explanation rootCause(Task task) {
        Explanation why = board.tasks().why(task.id());
        for (int step = 0;
                step < MOST_STEPS
                        && (why.reason().equals("parents") || why.reason().equals("subtasks"))
                        && !why.waitingFor().isEmpty();
                step++) {
            why = board.tasks().why(why.waitingFor().get(0));
        }
        return why;
    }
}
