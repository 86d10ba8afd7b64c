package io.kanban.dispatch.internal.attempt;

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
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Runs or adopts one attempt: prepares its workspace, runs the worker, ends any processes that it leaves, and runs the
 * verification. It returns only when none of the attempt's processes is left.
 */
public final class AttemptSupervisor {
    /** One byte more than the board stores, by which it sees that there was more. */
    private static final int STORED_TAIL_BYTES = (64 << 10) + 1;

    private static final long CLAIMER_PATIENCE_MILLIS = 3_000;
    private static final long SHUTDOWN_NOTICE_MILLIS = 1_000;
    private static final long RETRY_MILLIS = 250;
    /** Matches a host that is out of descriptors, memory or processes. Java and git report that only as text. */
    private static final Pattern SHORTAGE =
            Pattern.compile("Too many open files|Cannot allocate memory|Resource temporarily unavailable");

    private final BoardInternals board;
    private final DispatcherSettings settings;
    private final CommandStarter starter;
    private final Attempt attempt;
    private final AttemptControl control;
    private final RunFile file;
    private final AttemptLog log;
    private final ProcessTerminator terminator;
    private final CommandWatcher watcher;
    private final AttemptEnds ends;
    private final TimeLimit limit;
    private final RunOnBoard run;
    private final String mark;

    public AttemptSupervisor(
            BoardInternals board,
            DispatcherSettings settings,
            CommandStarter starter,
            Attempt attempt,
            AttemptControl control) {
        this.board = board;
        this.settings = settings;
        this.starter = starter;
        this.attempt = attempt;
        this.control = control;
        mark = WorkerEnvironment.mark(attempt);
        file = RunFile.of(board.boardLocation().runState(), attempt.run().id());
        log = new AttemptLog(
                board.boardLocation(), attempt.task().id(), attempt.run().number());
        ProcessTree tree = new ProcessTree(mark, starter.keepers()::isKeeper);
        terminator = new ProcessTerminator(attempt.toString(), tree, control, log, settings.killGrace());
        watcher = new CommandWatcher(file, mark, control, terminator, log);
        limit = new TimeLimit(attempt.task().timeout().orElse(null), control);
        run = new RunOnBoard(board, attempt, control);
        ends = new AttemptEnds(attempt, log);
    }

    /** What identifies the attempt in its run file and among the machine's processes. */
    public static String markOf(Attempt attempt) {
        return WorkerEnvironment.mark(attempt);
    }

    /** Ends the processes of a run that the board no longer holds, such as one whose lease lapsed. */
    public static void endStray(
            BoardLocation boardLocation,
            DispatcherSettings settings,
            CommandStarter starter,
            RunFile file,
            RunFile.Contents contents,
            AttemptControl control)
            throws InterruptedException {
        RunFile.Header header = contents.header();
        AttemptLog log = new AttemptLog(boardLocation, header.taskId(), header.number());
        ProcessTree tree = new ProcessTree(header.mark(), parent -> false);
        ProcessTerminator terminator =
                new ProcessTerminator("task " + header.taskId(), tree, control, log, settings.killGrace());
        control.stop(StopCause.FORGOTTEN);
        new CommandWatcher(file, header.mark(), control, terminator, log).adopt(contents, starter.keepers()::isKeeper);
        terminator.clear();
    }

    /** Runs an attempt that this dispatcher has just claimed. */
    public AttemptEnd start() throws InterruptedException {
        // A restored board uses run ids again, so an earlier run may have left this file.
        ResultFile.delete(board.boardLocation(), attempt.run().id());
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
        // If the verification has yet to begin, the wait is measured again later, from the worker's exit.
        boolean waitGoesOn = contents.work().exit() != null && contents.verification() == null;
        limit.discount(sameClock && !waitGoesOn ? contents.waitedMillis() : 0);
        CommandEnd seen = watcher.adopt(contents, starter.keepers()::isKeeper);
        if (contents.verification() == null) {
            return conclude(seen);
        }
        CommandEnd work = new CommandEnd(Fate.EXITED, contents.work(), null);
        return seen.neverStarted()
                ? conclude(work)
                : finish(ends.ofVerification(cleared(seen)).withExitCode(work.exitCode()));
    }

    /** Keeps the time since the worker's exit from counting against the timeout: the dispatcher may have been away. */
    private void discountTheWait(CommandEnd work) {
        RunFile.Phase phase = work.phase();
        RunFile.Exit exit = phase == null || Processes.fromAnotherBoot(phase.keeper()) ? null : phase.exit();
        limit.discount(exit == null ? 0 : exit.millisAgo());
    }

    private void recordTheWait() throws InterruptedException {
        try {
            if (limit.waited() > 0
                    && attempt.task().timeout().isPresent()
                    && watcher.read().isPresent()) {
                file.recordWait(limit.waited());
            }
        } catch (IOException failed) {
            terminator.reportProblem("cannot write its run file: " + ProblemLog.describe(failed));
        }
    }

    /**
     * Reads the run file. If there is none and the dispatcher that claimed the run is alive, this waits briefly: that
     * dispatcher has only just lost its lock, and may be about to start the command.
     */
    private Optional<RunFile.Contents> awaitRunFile() throws InterruptedException {
        long giveUpAt = MonotonicClock.now() + CLAIMER_PATIENCE_MILLIS;
        Optional<RunFile.Contents> contents = watcher.read();
        while (contents.isEmpty()
                && MonotonicClock.now() < giveUpAt
                && !attempt.claimer().equals(Processes.current())
                && Processes.probe(attempt.claimer()) == Liveness.ALIVE) {
            control.pause(RETRY_MILLIS);
            contents = watcher.read();
        }
        return contents;
    }

    private AttemptEnd adoptWithoutFile() throws InterruptedException {
        if (Processes.fromAnotherBoot(attempt.claimer()) && attempt.supervisor() == null) {
            return conclude(new CommandEnd(Fate.MACHINE_GONE, null, null));
        }
        // The run file is created before the log. If neither exists, nothing ran except perhaps git.
        if (attempt.supervisor() == null && !log.exists()) {
            terminator.clear();
            return ends.of(Kind.NEVER_STARTED, "its dispatcher ended before starting it");
        }
        limit.start(MonotonicClock.now() - run.ageMillis());
        // We cannot search another PID namespace for the mark, so watch the claiming dispatcher in place of the unknown
        // worker.
        boolean searchable = attempt.supervisor() != null || Processes.isVisible(attempt.claimer());
        return conclude(watcher.adoptWithoutFile(searchable ? attempt.supervisor() : attempt.claimer()));
    }

    private AttemptEnd conclude(CommandEnd work) throws InterruptedException {
        AttemptEnd end = ends.ofWork(cleared(work));
        if (end.kind() == Kind.SPAWN_FAILED && work.failedBeforeItsRecord() && isHostsFault()) {
            end = ends.of(Kind.NEVER_STARTED, "its keeper could not write its log or its run file");
        }
        boolean mayVerify =
                attempt.task().verify().isPresent() && (end.kind() == Kind.EXITED || end.kind() == Kind.CRASHED);
        if (mayVerify
                && run.current()
                        .filter(now -> now.needsVerification(work.exitCode()))
                        .isPresent()) {
            discountTheWait(work);
            end = verify(attempt.task().verify().get());
        }
        return finish(end.withExitCode(work.exitCode()).withPid(work.pid()));
    }

    /**
     * Decides whom to blame when the keeper could not start the command. It is the host, unless this task's log is
     * unwritable, or the run file is lost, in which case the command may have run after all.
     */
    private boolean isHostsFault() throws InterruptedException {
        File logFile = new File(log.path());
        return (!logFile.exists() || (logFile.isFile() && logFile.canWrite()))
                && watcher.read().isPresent();
    }

    private AttemptEnd verify(String shellText) throws InterruptedException {
        log.note(AttemptEnds.VERIFYING);
        try {
            return ends.ofVerification(cleared(execute(List.of("/bin/sh", "-c", shellText), file::beginVerification)));
        } catch (NotExecuted refusal) {
            return ends.afterWork(refusal.end);
        }
    }

    private CommandEnd execute(List<String> argv, CommandStarter.KeeperRecorder recorder)
            throws NotExecuted, InterruptedException {
        Keeper keeper;
        try {
            Path directory = starter.directoryOf(attempt, this::pauseUnlessStopped);
            pauseUnlessStopped(0);
            keeper = starter.start(attempt, argv, directory, log, recorder, control);
        } catch (CannotStart | IOException | RuntimeException failure) {
            if (attempt.task().workspace().isPresent()) {
                terminator.clear();
            }
            limit.discountSuspension(0);
            boolean shortage =
                    SHORTAGE.matcher(String.valueOf(failure.getMessage())).find();
            throw new NotExecuted(ends.ofRefusal(
                    shortage ? new IOException(failure.getMessage(), failure) : failure, control.stopCause()));
        }
        try {
            limit.discountSuspension(0);
            recordTheWait();
            return watcher.follow(keeper);
        } finally {
            starter.keepers().giveBack(keeper);
        }
    }

    private void pauseUnlessStopped(long millis) throws InterruptedException {
        if (millis > 0) {
            control.pause(millis);
        }
        limit.discountSuspension(millis);
        if (control.stopCause() != null) {
            throw new IllegalStateException("stopped before its command started");
        }
    }

    /**
     * Waits until all of the command's processes are gone. For one that vanished, it first waits out the crash grace.
     */
    private CommandEnd cleared(CommandEnd seen) throws InterruptedException {
        if (seen.fate() == Fate.MISSING && seen.stop() == null && !seen.neverStarted()) {
            waitOut(settings.crashGrace().toMillis() - run.ageMillis());
        } else if (seen.failedBesideSignalledKeeper()) {
            // The machine may be shutting down. If so, our own TERM comes soon, and the dispatcher after the reboot
            // will record an interruption instead of a failure.
            waitOut(SHUTDOWN_NOTICE_MILLIS);
        }
        terminator.clear();
        log.awaitOutput(seen.phase(), control::pause);
        return seen;
    }

    private void waitOut(long millis) throws InterruptedException {
        long until = MonotonicClock.now() + millis;
        while (MonotonicClock.now() < until && !control.isSettled() && control.stopCause() == null) {
            control.pause(Math.min(RETRY_MILLIS, until - MonotonicClock.now()));
        }
    }

    private AttemptEnd finish(AttemptEnd seen) {
        AttemptEnd end = ResultFile.addTo(seen, board.boardLocation());
        log.enforceLimit(false);
        return board.boardLocation().spansHosts() ? end.withLogTail(log.tail(STORED_TAIL_BYTES)) : end;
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
