package io.kanban.dispatch.internal;

import io.kanban.Board;
import io.kanban.TaskStatus;
import io.kanban.dispatch.internal.attempt.AttemptControl;
import io.kanban.dispatch.internal.attempt.AttemptSupervisor;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.attempt.StopCause;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.dispatch.internal.support.Threads;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The attempts in this dispatcher's care. The loop changes it; other threads may read it and stop attempts. */
final class ActiveAttempts {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveAttempts.class);
    private static final long LEAVING_MILLIS = 10_000;
    private static final long AFTER_A_BUG_MILLIS = 1_000;

    private final BoardInternals board;

    private final DispatcherSettings settings;
    private final CommandStarter launcher;
    private final WakeSignal loop;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("attempt"));
    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
    private final ProblemLog bugs = new ProblemLog(LOG);
    private volatile boolean killing;

    /** One attempt. It keeps its place until the board has recorded its end. */
    static final class Entry {
        final long runId;
        final long taskId;
        /** Tells the run from others with its id, on boards that were restored or replaced. Null if only its file is known. */
        final @Nullable String token;

        final String mark;
        final AttemptControl control;
        private final CountDownLatch threadEnded = new CountDownLatch(1);
        volatile @Nullable AttemptEnd end;
        /** The board does not hold this run, so only this entry keeps its task from starting here. */
        boolean forgotten;
        /** This dispatcher claimed it. */
        boolean fresh;

        @Nullable
        ProcessIdentity recordedWorker;

        private Entry(long runId, long taskId, @Nullable String token, String mark, AttemptControl control) {
            this.token = token;
            this.mark = mark;
            this.runId = runId;
            this.taskId = taskId;
            this.control = control;
        }
    }

    private interface Watch {
        AttemptEnd run() throws InterruptedException;
    }

    ActiveAttempts(Board board, DispatcherSettings settings, CommandStarter launcher, WakeSignal loop) {
        this.board = BoardInternals.of(board);

        this.settings = settings;
        this.launcher = launcher;
        this.loop = loop;
    }

    Entry start(Attempt attempt) {
        LOG.info("{} starts: {}", attempt, attempt.task().title());
        return supervise(attempt, true);
    }

    /** Whether the board gave out this attempt's task or run id while another attempt here still has it. */
    boolean collides(Attempt attempt) {
        return entries.containsKey(attempt.run().id())
                || entries.values().stream()
                        .anyMatch(entry -> entry.taskId == attempt.task().id() && entry.end == null);
    }

    /**
     * Makes the roster agree with what the board holds: adopts what is new, and stops what was cancelled or forgotten. A
     * run whose id a forgotten one still has is adopted once that has gone, because they would share a run file.
     */
    void reconcile(List<Attempt> holding, boolean mayAdopt) {
        Set<Long> held = new HashSet<>();
        for (Attempt attempt : holding) {
            if (mayAdopt && !entries.containsKey(attempt.run().id())) {
                LOG.info("adopting {}", attempt);
                supervise(attempt, false).recordedWorker = attempt.supervisor();
            }
            Entry entry = find(attempt).orElse(null);
            if (entry != null) {
                held.add(entry.runId);
            }
            String outcome = attempt.run().outcome().orElse(null);
            if (entry != null && outcome != null) {
                if (outcome.equals("cancelled") || attempt.task().status() == TaskStatus.CANCELLED) {
                    entry.control.stop(StopCause.CANCEL);
                } else if (outcome.equals("expired") || outcome.equals("interrupted")) {
                    entry.control.stop(StopCause.FORGOTTEN);
                } else if (attempt.overruled()) {
                    entry.control.stop(StopCause.OVERRULED);
                }
                entry.control.settled();
            }
        }
        for (Entry entry : entries.values()) {
            if (!held.contains(entry.runId)) {
                entry.forgotten = true;
                entry.control.stop(StopCause.FORGOTTEN);
            }
        }
    }

    /** Takes on the run files that belong to no entry and to no run that the board holds. Call it before {@link #reconcile}. */
    void adoptStrays(List<Attempt> holding) throws IOException {
        BoardLocation site = board.site();
        Map<Long, Attempt> held = new HashMap<>();
        holding.forEach(attempt -> held.put(attempt.run().id(), attempt));
        for (long runId : RunFile.runIds(site.runState())) {
            RunFile file = RunFile.of(site.runState(), runId);
            Attempt namesake = held.get(runId);
            if (entries.containsKey(runId)
                    || (namesake != null && !file.isAnothers(AttemptSupervisor.markOf(namesake)))) {
                continue;
            }
            Optional<RunFile.Contents> run = file.read();
            if (run.isEmpty()) {
                launcher.forget(runId);
                continue;
            }
            RunFile.Header header = run.get().header();
            Entry entry = new Entry(runId, header.taskId(), null, header.mark(), new AttemptControl(loop::ring));
            entry.forgotten = true;
            Watch watch = () -> {
                AttemptSupervisor.endStray(site, settings, launcher, file, run.get(), entry.control);
                return AttemptEnd.of(runId, AttemptEnd.Kind.INTERRUPTED, null);
            };
            enter(entry, watch, watch);
        }
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    Optional<Entry> find(Attempt attempt) {
        return Optional.ofNullable(entries.get(attempt.run().id()))
                .filter(entry -> attempt.token().equals(entry.token));
    }

    /** Whether processes that the board does not know of are being ended. Those that cannot be ended do not count. */
    boolean isEndingForgotten() {
        return entries.values().stream()
                .anyMatch(entry -> entry.forgotten
                        && entry.end == null
                        && entry.control.problem().isEmpty());
    }

    /** How many attempts may still have processes. */
    int running() {
        int running = 0;
        for (Entry entry : entries.values()) {
            running += entry.end == null ? 1 : 0;
        }
        return running;
    }

    Optional<String> problem() {
        return entries.values().stream()
                .flatMap(entry -> entry.control.problem().stream())
                .findFirst();
    }

    /** Unless the board knew the run, it may have been replaced, and the files with this id may be another run's. */
    void remove(Entry entry, boolean knownToBoard) {
        entries.remove(entry.runId);
        if (knownToBoard || !RunFile.of(board.site().runState(), entry.runId).isAnothers(entry.mark)) {
            launcher.forget(entry.runId);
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
    void leave(Predicate<Entry> which) throws InterruptedException {
        List<Entry> left = entries.values().stream().filter(which).toList();
        left.forEach(entry -> entry.control.leave());
        long giveUpAt = MonotonicClock.now() + LEAVING_MILLIS;
        for (Entry entry : left) {
            if (!entry.threadEnded.await(giveUpAt - MonotonicClock.now(), TimeUnit.MILLISECONDS) || entry.end == null) {
                entries.remove(entry.runId);
            }
        }
    }

    void close() {
        threads.shutdown();
    }

    private Entry supervise(Attempt attempt, boolean fresh) {
        Entry entry = new Entry(
                attempt.run().id(),
                attempt.task().id(),
                attempt.token(),
                AttemptSupervisor.markOf(attempt),
                new AttemptControl(loop::ring));
        entry.fresh = fresh;
        Supplier<AttemptSupervisor> supervisor =
                () -> new AttemptSupervisor(board, settings, launcher, attempt, entry.control);
        Watch adoption = () -> supervisor.get().adopt();
        enter(entry, fresh ? () -> supervisor.get().start() : adoption, adoption);
        return entry;
    }

    private void enter(Entry entry, Watch first, Watch again) {
        entries.put(entry.runId, entry);
        if (killing) {
            entry.control.stop(StopCause.SHUTDOWN);
        }
        try {
            threads.execute(() -> watch(entry, first, again));
        } catch (RuntimeException | OutOfMemoryError noThread) {
            // The next reconciliation adopts it.
            entries.remove(entry.runId);
            throw new IllegalStateException("cannot start a thread: " + noThread.getMessage(), noThread);
        }
    }

    /** After a failure nothing is known of the processes, so the attempt is adopted afresh from its run file. */
    private void watch(Entry entry, Watch first, Watch again) {
        try {
            for (Watch watch = first; entry.end == null; watch = again) {
                try {
                    entry.end = watch.run();
                } catch (RuntimeException | OutOfMemoryError bug) {
                    LOG.debug("supervising task {} failed", entry.taskId, bug);
                    String problem = "supervising task " + entry.taskId + " failed: " + ProblemLog.describe(bug);
                    bugs.raise(problem);
                    entry.control.problem(problem);
                    entry.control.pause(AFTER_A_BUG_MILLIS);
                }
            }
        } catch (InterruptedException left) {
            LOG.debug("leaving task {} to the next dispatcher", entry.taskId);
        } finally {
            entry.threadEnded.countDown();
            loop.ring();
        }
    }
}
