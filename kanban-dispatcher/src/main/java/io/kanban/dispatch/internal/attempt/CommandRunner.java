package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.attempt.CommandEnd.Fate;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Runs the commands of one attempt under a keeper, one after another, and waits until their processes are gone. */
final class CommandRunner {
    private static final long SHUTDOWN_NOTICE_MILLIS = 1_000;
    private static final long RETRY_MILLIS = 250;

    /** Matches a host that is out of descriptors, memory or processes. Java and git report that only as text. */
    private static final Pattern SHORTAGE =
            Pattern.compile("Too many open files|Cannot allocate memory|Resource temporarily unavailable");

    final RunFile file;
    final AttemptLog log;
    final ProcessTerminator terminator;
    final CommandWatcher watcher;
    final AttemptEnds ends;
    final TimeLimit limit;
    final RunOnBoard run;

    private final DispatcherSettings settings;
    private final CommandStarter starter;
    private final Attempt attempt;
    private final AttemptControl control;

    /** What must happen before a command can start, such as making its workspace. */
    interface Preparation {
        Launch prepare(Pause pause) throws CannotStart, IOException, InterruptedException;
    }

    /** The command was never given to a keeper. */
    static final class NotExecuted extends Exception {
        private static final long serialVersionUID = 1L;

        final transient AttemptEnd end;

        NotExecuted(AttemptEnd end) {
            super(null, null, false, false);
            this.end = end;
        }
    }

    CommandRunner(
            BoardInternals board,
            DispatcherSettings settings,
            CommandStarter starter,
            Attempt attempt,
            AttemptControl control) {
        this.settings = settings;
        this.starter = starter;
        this.attempt = attempt;
        this.control = control;
        String mark = WorkerEnvironment.mark(attempt);
        file = RunFile.of(board.boardLocation().runState(), attempt.run().id());
        log = new AttemptLog(
                board.boardLocation(),
                settings,
                attempt.task().id(),
                attempt.run().number());
        ProcessTree tree = new ProcessTree(mark, starter.keepers()::isKeeper);
        terminator = new ProcessTerminator(attempt.toString(), tree, control, log, settings.killGrace());
        watcher = new CommandWatcher(file, mark, control, terminator, log);
        limit = new TimeLimit(attempt.task().timeout().orElse(null), control);
        run = new RunOnBoard(board, attempt, control);
        ends = new AttemptEnds(attempt, log);
    }

    /** Starts the run file afresh, for a command that this keeper is about to run. */
    void beginFile(ProcessIdentity keeper) throws IOException {
        file.create(
                new RunFile.Header(
                        attempt.task().id(), attempt.run().number(), WorkerEnvironment.mark(attempt), limit.began()),
                keeper);
    }

    CommandEnd execute(Preparation preparation, List<String> argv, CommandStarter.KeeperRecorder recorder)
            throws NotExecuted, InterruptedException {
        Keeper keeper;
        try {
            Launch launch = preparation.prepare(this::pauseUnlessStopped);
            pauseUnlessStopped(0);
            keeper = starter.start(attempt, argv, launch, log, recorder, control);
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

    void pauseUnlessStopped(long millis) throws InterruptedException {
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
    CommandEnd cleared(CommandEnd seen) throws InterruptedException {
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
}
