package io.kanban.dispatch.internal.attempt;

import io.kanban.KanbanException;
import io.kanban.dispatch.internal.attempt.CommandEnd.Fate;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Sees one attempt through: workspace, worker, leftovers, verification. It returns only when no process is left. */
public final class AttemptSupervisor {
    /** One byte more than the board stores, by which it sees that there was more. */
    private static final int STORED_TAIL_BYTES = (64 << 10) + 1;

    private static final long CLAIMER_PATIENCE_MILLIS = 3_000;
    private static final long SHUTDOWN_NOTICE_MILLIS = 1_000;
    private static final long RETRY_MILLIS = 250;
    /** Java and git tell of a host that has run out of descriptors, memory or processes only in words. */
    private static final Pattern SHORTAGE =
            Pattern.compile("Too many open files|Cannot allocate memory|Resource temporarily unavailable");

    private final BoardInternals board;
    private final DispatcherSettings settings;
    private final CommandStarter launcher;
    private final Attempt attempt;
    private final AttemptControl control;
    private final RunFile file;
    private final AttemptLog log;
    private final ProcessTerminator reaper;
    private final CommandWatcher follower;
    private final AttemptEnds endings;
    private final TimeLimit limit;
    private final String mark;

    public AttemptSupervisor(
            BoardInternals board,
            DispatcherSettings settings,
            CommandStarter launcher,
            Attempt attempt,
            AttemptControl control) {
        this.board = board;
        this.settings = settings;
        this.launcher = launcher;
        this.attempt = attempt;
        this.control = control;
        mark = WorkerEnvironment.mark(attempt);
        file = RunFile.of(board.site().runState(), attempt.run().id());
        log = new AttemptLog(board.site(), attempt.task().id(), attempt.run().number());
        ProcessTree tree = new ProcessTree(mark, launcher.keepers()::isKeeper);
        reaper = new ProcessTerminator(attempt.toString(), tree, control, log, settings.killGrace());
        follower = new CommandWatcher(file, mark, control, reaper, log);
        limit = new TimeLimit(attempt.task().timeout().orElse(null), control);
        endings = new AttemptEnds(attempt, log);
    }

    /** What identifies the attempt in its run file and among the machine's processes. */
    public static String markOf(Attempt attempt) {
        return WorkerEnvironment.mark(attempt);
    }

    /** Ends the processes of a run that the board no longer holds, such as one whose lease lapsed. */
    public static void endStray(
            BoardLocation site,
            DispatcherSettings settings,
            CommandStarter launcher,
            RunFile file,
            RunFile.Contents run,
            AttemptControl control)
            throws InterruptedException {
        RunFile.Header header = run.header();
        AttemptLog log = new AttemptLog(site, header.taskId(), header.number());
        ProcessTree tree = new ProcessTree(header.mark(), parent -> false);
        ProcessTerminator reaper =
                new ProcessTerminator("task " + header.taskId(), tree, control, log, settings.killGrace());
        control.stop(StopCause.FORGOTTEN);
        new CommandWatcher(file, header.mark(), control, reaper, log).adopt(run, launcher.keepers()::isKeeper);
        reaper.clear();
    }

    /** Runs an attempt that this dispatcher has just claimed. */
    public AttemptEnd start() throws InterruptedException {
        limit.start(MonotonicClock.now());
        RunFile.Header header =
                new RunFile.Header(attempt.task().id(), attempt.run().number(), mark, limit.began());
        try {
            return conclude(execute(attempt.command(), keeper -> file.create(header, keeper)));
        } catch (NotExecuted refusal) {
            return finish(refusal.end);
        }
    }

    /** Takes over an attempt from an earlier dispatcher, at whatever point that one left it. */
    public AttemptEnd adopt() throws InterruptedException {
        Optional<RunFile.Contents> found = awaitRunFile();
        if (found.isEmpty()) {
            return adoptWithoutFile();
        }
        RunFile.Contents contents = found.get();
        boolean sameClock = !Processes.fromAnotherBoot(contents.work().keeper());
        limit.start(sameClock ? Math.min(contents.header().beganMillis(), MonotonicClock.now()) : MonotonicClock.now());
        // The wait for a verification that is still to begin is measured afresh, from the worker's exit.
        boolean waitGoesOn = contents.work().exit() != null && contents.verification() == null;
        limit.excuse(sameClock && !waitGoesOn ? contents.waitedMillis() : 0);
        CommandEnd seen = follower.adopt(contents, launcher.keepers()::isKeeper);
        if (contents.verification() == null) {
            return conclude(seen);
        }
        CommandEnd work = new CommandEnd(Fate.EXITED, contents.work(), null);
        return seen.neverStarted()
                ? conclude(work)
                : finish(endings.ofVerification(cleared(seen)).withExitCode(work.exitCode()));
    }

    /** Leaves the time since the worker's exit out of the timeout: a dispatcher may have been away or suspended. */
    private void excuseTheWait(CommandEnd work) {
        RunFile.Phase phase = work.phase();
        RunFile.Exit exit = phase == null || Processes.fromAnotherBoot(phase.keeper()) ? null : phase.exit();
        limit.excuse(exit == null ? 0 : exit.millisAgo());
    }

    private void recordTheWait() throws InterruptedException {
        try {
            if (limit.waited() > 0
                    && attempt.task().timeout().isPresent()
                    && follower.read().isPresent()) {
                file.recordWait(limit.waited());
            }
        } catch (IOException failed) {
            reaper.complain("cannot write its run file: " + ProblemLog.describe(failed));
        }
    }

    /** A claimer that lives has lost its lock this instant, and may be about to start the command. */
    private Optional<RunFile.Contents> awaitRunFile() throws InterruptedException {
        long giveUpAt = MonotonicClock.now() + CLAIMER_PATIENCE_MILLIS;
        Optional<RunFile.Contents> contents = follower.read();
        while (contents.isEmpty()
                && MonotonicClock.now() < giveUpAt
                && !attempt.claimer().equals(Processes.current())
                && Processes.probe(attempt.claimer()) == Liveness.ALIVE) {
            control.pause(RETRY_MILLIS);
            contents = follower.read();
        }
        return contents;
    }

    private AttemptEnd adoptWithoutFile() throws InterruptedException {
        if (Processes.fromAnotherBoot(attempt.claimer()) && attempt.supervisor() == null) {
            return conclude(new CommandEnd(Fate.MACHINE_GONE, null, null));
        }
        // The run file comes before the log, so with neither, nothing ran but perhaps git.
        if (attempt.supervisor() == null && !log.exists()) {
            reaper.clear();
            return endings.of(Kind.NEVER_STARTED, "its dispatcher ended before starting it");
        }
        limit.start(MonotonicClock.now() - age());
        // The mark cannot be looked for in another namespace, so there the claimer stands in for an unknown worker.
        boolean searchable = attempt.supervisor() != null || Processes.isVisible(attempt.claimer());
        return conclude(follower.adoptWithoutFile(searchable ? attempt.supervisor() : attempt.claimer()));
    }

    private AttemptEnd conclude(CommandEnd work) throws InterruptedException {
        AttemptEnd end = endings.ofWork(cleared(work));
        if (end.kind() == Kind.SPAWN_FAILED && work.failedBeforeItsRecord() && isHostsFault()) {
            end = endings.of(Kind.NEVER_STARTED, "its keeper could not write its log or its run file");
        }
        boolean mayVerify =
                attempt.task().verify().isPresent() && (end.kind() == Kind.EXITED || end.kind() == Kind.CRASHED);
        if (mayVerify
                && asItIsNow()
                        .filter(now -> now.needsVerification(work.exitCode()))
                        .isPresent()) {
            excuseTheWait(work);
            end = verify(attempt.task().verify().get());
        }
        return finish(end.withExitCode(work.exitCode()).withPid(work.pid()));
    }

    /** Only a log that is in the way is the task's own. Without the run file, the command may well have run. */
    private boolean isHostsFault() throws InterruptedException {
        File logFile = new File(log.path());
        return (!logFile.exists() || (logFile.isFile() && logFile.canWrite()))
                && follower.read().isPresent();
    }

    private AttemptEnd verify(String shellText) throws InterruptedException {
        log.note(AttemptEnds.VERIFYING);
        try {
            return endings.ofVerification(
                    cleared(execute(List.of("/bin/sh", "-c", shellText), file::beginVerification)));
        } catch (NotExecuted refusal) {
            return endings.afterWork(refusal.end);
        }
    }

    private CommandEnd execute(List<String> argv, CommandStarter.Journal journal)
            throws NotExecuted, InterruptedException {
        Keeper keeper;
        try {
            Path directory = launcher.directoryOf(attempt, this::pauseUnlessStopped);
            pauseUnlessStopped(0);
            keeper = launcher.start(attempt, argv, directory, log, journal, control);
        } catch (CannotStart | IOException | RuntimeException failure) {
            if (attempt.task().workspace().isPresent()) {
                reaper.clear();
            }
            limit.excuseSuspension(0);
            boolean shortage =
                    SHORTAGE.matcher(String.valueOf(failure.getMessage())).find();
            throw new NotExecuted(endings.ofRefusal(
                    shortage ? new IOException(failure.getMessage(), failure) : failure, control.stopCause()));
        }
        try {
            limit.excuseSuspension(0);
            recordTheWait();
            return follower.follow(keeper);
        } finally {
            launcher.keepers().giveBack(keeper);
        }
    }

    private void pauseUnlessStopped(long millis) throws InterruptedException {
        if (millis > 0) {
            control.pause(millis);
        }
        limit.excuseSuspension(millis);
        if (control.stopCause() != null) {
            throw new IllegalStateException("stopped before its command started");
        }
    }

    /** Returns once every process of the command is gone, and one that is merely not found has had its grace. */
    private CommandEnd cleared(CommandEnd seen) throws InterruptedException {
        if (seen.fate() == Fate.MISSING && seen.stop() == null && !seen.neverStarted()) {
            sitOut(settings.crashGrace().toMillis() - age());
        } else if (seen.failedBesideSignalledKeeper()) {
            // If this is a shutdown, the dispatcher's own TERM is near, and the next boot should be the judge.
            sitOut(SHUTDOWN_NOTICE_MILLIS);
        }
        reaper.clear();
        log.awaitOutput(seen.phase(), control::pause);
        return seen;
    }

    private void sitOut(long millis) throws InterruptedException {
        long until = MonotonicClock.now() + millis;
        while (MonotonicClock.now() < until && !control.isSettled() && control.stopCause() == null) {
            control.pause(Math.min(RETRY_MILLIS, until - MonotonicClock.now()));
        }
    }

    private AttemptEnd finish(AttemptEnd end) {
        log.keepCap(false);
        return board.site().spansHosts() ? end.withLogTail(log.tail(STORED_TAIL_BYTES)) : end;
    }

    /** Milliseconds since this run's start, by the board's clock. */
    private long age() throws InterruptedException {
        return Math.max(
                0,
                Duration.between(
                                attempt.run().startedAt(),
                                ask(board::now, attempt.run().startedAt()))
                        .toMillis());
    }

    private Optional<Attempt> asItIsNow() throws InterruptedException {
        return ask(board.supervision()::holding, List.<Attempt>of()).stream()
                .filter(held -> held.token().equals(attempt.token()))
                .findFirst();
    }

    /** Waits for the board to answer, unless it is gone for good. */
    private <T> T ask(Supplier<T> question, T withoutBoard) throws InterruptedException {
        while (true) {
            try {
                return question.get();
            } catch (KanbanException reportedByTheLoop) {
                if (control.stopCause() == StopCause.REMOVED) {
                    return withoutBoard;
                }
                control.pause(RETRY_MILLIS);
            }
        }
    }

    private static final class NotExecuted extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient AttemptEnd end;

        NotExecuted(AttemptEnd end) {
            super(null, null, false, false);
            this.end = end;
        }
    }
}
