package io.kanban.dispatch.internal.attempt;

import io.kanban.KanbanException;
import io.kanban.dispatch.internal.Settings;
import io.kanban.dispatch.internal.attempt.Observation.Fate;
import io.kanban.dispatch.internal.support.CannotStart;
import io.kanban.dispatch.internal.support.Complaints;
import io.kanban.dispatch.internal.support.Monotonic;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Sees one attempt through: workspace, worker, leftovers, verification. It returns only when no process is left. */
public final class Supervisor {
    private static final int STORED_TAIL_BYTES = 64 << 10;
    private static final long CLAIMER_PATIENCE_MILLIS = 3_000;
    private static final long SHUTDOWN_NOTICE_MILLIS = 1_000;
    private static final long RETRY_MILLIS = 250;

    private final BoardInternals board;
    private final Settings settings;
    private final Launcher launcher;
    private final Attempt attempt;
    private final Control control;
    private final RunFile file;
    private final AttemptLog log;
    private final Reaper reaper;
    private final Follower follower;
    private final Endings endings;
    private final String mark;

    public Supervisor(BoardInternals board, Settings settings, Launcher launcher, Attempt attempt, Control control) {
        this.board = board;
        this.settings = settings;
        this.launcher = launcher;
        this.attempt = attempt;
        this.control = control;
        mark = WorkerEnvironment.mark(attempt);
        file = RunFile.of(board.site().runState(), attempt.run().id());
        log = new AttemptLog(
                board.site().logFile(attempt.task().id(), attempt.run().number()));
        ProcessTree tree = new ProcessTree(mark, launcher.keepers()::isKeeper);
        reaper = new Reaper(attempt.toString(), tree, control, log, settings.killGrace());
        follower = new Follower(file, control, reaper, log);
        endings = new Endings(attempt, log);
    }

    /** Ends the processes of a run that the board no longer holds, such as one whose lease lapsed. */
    public static void endStray(Site site, Settings settings, RunFile file, RunFile.Contents run, Control control)
            throws InterruptedException {
        RunFile.Header header = run.header();
        AttemptLog log = new AttemptLog(site.logFile(header.taskId(), header.number()));
        ProcessTree tree = new ProcessTree(header.mark(), parent -> false);
        Reaper reaper = new Reaper("task " + header.taskId(), tree, control, log, settings.killGrace());
        control.stop(StopCause.FORGOTTEN);
        new Follower(file, control, reaper, log).adopt(run);
        reaper.clear();
    }

    /** Runs an attempt that this dispatcher has just claimed. */
    public AttemptEnd start() throws InterruptedException {
        long began = Monotonic.now();
        startTimeout(began);
        RunFile.Header header =
                new RunFile.Header(attempt.task().id(), attempt.run().number(), mark, began);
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
        startTimeout(sameClock ? Math.min(beganLessTheWait(contents), Monotonic.now()) : Monotonic.now());
        Observation seen = follower.adopt(contents);
        if (contents.verification() == null) {
            return conclude(seen);
        }
        Observation work = new Observation(Fate.EXITED, contents.work(), null);
        return seen.neverStarted()
                ? conclude(work)
                : finish(endings.ofVerification(cleared(seen)).withExitCode(work.exitCode()));
    }

    /** The time for which a finished worker waited for a dispatcher to verify it is not the attempt's to pay. */
    private long beganLessTheWait(RunFile.Contents contents) {
        RunFile.Exit exit = contents.work().exit();
        long began = contents.header().beganMillis();
        if (exit == null
                || contents.verification() != null
                || attempt.task().verify().isEmpty()) {
            return began + contents.waitedMillis();
        }
        long waited = exit.millisAgo();
        try {
            file.recordWait(waited);
        } catch (IOException failed) {
            reaper.complain("cannot write its run file: " + Complaints.describe(failed));
        }
        return began + waited;
    }

    /** A claimer that lives has lost its lock this instant, and may be about to start the command. */
    private Optional<RunFile.Contents> awaitRunFile() throws InterruptedException {
        long giveUpAt = Monotonic.now() + CLAIMER_PATIENCE_MILLIS;
        Optional<RunFile.Contents> contents = follower.read();
        while (contents.isEmpty()
                && Monotonic.now() < giveUpAt
                && !attempt.claimer().equals(Processes.current())
                && Processes.probe(attempt.claimer()) == Liveness.ALIVE) {
            control.pause(RETRY_MILLIS);
            contents = follower.read();
        }
        return contents;
    }

    private AttemptEnd adoptWithoutFile() throws InterruptedException {
        if (Processes.fromAnotherBoot(attempt.claimer()) && attempt.supervisor() == null) {
            return conclude(new Observation(Fate.MACHINE_GONE, null, null));
        }
        // The run file comes before the log, so with neither, nothing ran but perhaps git.
        if (attempt.supervisor() == null && !log.exists()) {
            reaper.clear();
            return endings.of(Kind.NEVER_STARTED, "its dispatcher ended before starting it");
        }
        startTimeout(Monotonic.now() - age());
        // The mark cannot be looked for in another namespace, so there the claimer stands in for an unknown worker.
        boolean searchable = attempt.supervisor() != null || Processes.isVisible(attempt.claimer());
        return conclude(follower.adoptWithoutFile(searchable ? attempt.supervisor() : attempt.claimer()));
    }

    private AttemptEnd conclude(Observation work) throws InterruptedException {
        AttemptEnd end = endings.ofWork(cleared(work));
        boolean mayVerify =
                attempt.task().verify().isPresent() && (end.kind() == Kind.EXITED || end.kind() == Kind.CRASHED);
        if (mayVerify
                && asItIsNow()
                        .filter(now -> now.needsVerification(work.exitCode()))
                        .isPresent()) {
            end = verify(attempt.task().verify().get());
        }
        return finish(end.withExitCode(work.exitCode()).withPid(work.pid()));
    }

    private AttemptEnd verify(String shellText) throws InterruptedException {
        log.note(Endings.VERIFYING);
        try {
            return endings.ofVerification(
                    cleared(execute(List.of("/bin/sh", "-c", shellText), file::beginVerification)));
        } catch (NotExecuted refusal) {
            return endings.afterWork(refusal.end);
        }
    }

    private Observation execute(List<String> argv, Launcher.Journal journal) throws NotExecuted, InterruptedException {
        Keeper keeper;
        try {
            Path directory = launcher.directoryOf(attempt, this::pauseUnlessStopped);
            pauseUnlessStopped(0);
            keeper = launcher.start(attempt, argv, directory, log, journal, control);
        } catch (CannotStart | IOException | RuntimeException failure) {
            if (attempt.task().workspace().isPresent()) {
                reaper.clear();
            }
            throw new NotExecuted(endings.ofRefusal(failure, control.stopCause()));
        }
        try {
            return follower.follow(keeper);
        } finally {
            launcher.keepers().giveBack(keeper);
        }
    }

    private void pauseUnlessStopped(long millis) throws InterruptedException {
        if (millis > 0) {
            control.pause(millis);
        }
        if (control.stopCause() != null) {
            throw new IllegalStateException("stopped before its command started");
        }
    }

    /** Returns once every process of the command is gone, and one that is merely not found has had its grace. */
    private Observation cleared(Observation seen) throws InterruptedException {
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
        long until = Monotonic.now() + millis;
        while (Monotonic.now() < until && !control.isSettled() && control.stopCause() == null) {
            control.pause(Math.min(RETRY_MILLIS, until - Monotonic.now()));
        }
    }

    private AttemptEnd finish(AttemptEnd end) {
        log.keepCap(false);
        return board.site().spansHosts() ? end.withLogTail(log.tail(STORED_TAIL_BYTES)) : end;
    }

    private void startTimeout(long began) {
        attempt.task().timeout().ifPresent(timeout -> control.timesOutAt(began + timeout.toMillis()));
    }

    /** Milliseconds since this run's start, by the board's clock. */
    private long age() throws InterruptedException {
        return Math.max(
                0, Duration.between(attempt.run().startedAt(), ask(board::now)).toMillis());
    }

    private Optional<Attempt> asItIsNow() throws InterruptedException {
        return ask(board.supervision()::holding).stream()
                .filter(held -> held.run().id() == attempt.run().id())
                .findFirst();
    }

    private <T> T ask(Supplier<T> question) throws InterruptedException {
        while (true) {
            try {
                return question.get();
            } catch (KanbanException reportedByTheLoop) {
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
