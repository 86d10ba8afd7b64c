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
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sees one attempt through: workspace, worker, leftovers, verification. It returns only when no process is left. */
public final class Supervisor {
    private static final String VERIFYING = "verifying";
    private static final int DETAIL_BYTES = 4 << 10;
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
        startTimeout(sameClock ? Math.min(contents.header().beganMillis(), Monotonic.now()) : Monotonic.now());
        Observation seen = follower.adopt(contents);
        if (contents.verification() == null) {
            return conclude(seen);
        }
        Observation work = new Observation(Fate.EXITED, contents.work(), null);
        return seen.neverStarted() ? conclude(work) : finish(verdict(seen).withExitCode(work.exitCode()));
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
            return end(Kind.NEVER_STARTED, "its dispatcher ended before starting it");
        }
        startTimeout(Monotonic.now() - age());
        return conclude(follower.adoptWithoutFile(attempt.supervisor()));
    }

    private AttemptEnd conclude(Observation work) throws InterruptedException {
        AttemptEnd end = outcome(work);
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
        log.note(VERIFYING);
        try {
            return verdict(execute(List.of("/bin/sh", "-c", shellText), file::beginVerification));
        } catch (NotExecuted refusal) {
            return refusal.end;
        }
    }

    private AttemptEnd verdict(Observation verification) throws InterruptedException {
        AttemptEnd end = outcome(verification);
        Integer code = verification.exitCode();
        if (end.kind() != Kind.EXITED || code == null) {
            return end;
        } else if (code == 0) {
            return end(Kind.VERIFIED, null);
        }
        String tail = log.tail(DETAIL_BYTES);
        int start = tail.lastIndexOf(AttemptLog.line(VERIFYING));
        String output = start < 0
                ? tail
                : tail.substring(start + AttemptLog.line(VERIFYING).length());
        return end(Kind.VERIFICATION_FAILED, ("exit code " + code + "\n" + output).strip());
    }

    private Observation execute(List<String> argv, Launcher.Journal journal) throws NotExecuted, InterruptedException {
        Keeper keeper;
        try {
            Path directory = launcher.directoryOf(attempt, this::pauseUnlessStopped);
            pauseUnlessStopped(0);
            keeper = launcher.start(attempt, argv, directory, log, journal, control);
        } catch (CannotStart | IOException | RuntimeException failure) {
            throw new NotExecuted(refusal(failure));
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

    private AttemptEnd refusal(Exception failure) throws InterruptedException {
        if (attempt.task().workspace().isPresent()) {
            reaper.clear();
        }
        StopCause stop = control.stopCause();
        if (stop != null) {
            return stop == StopCause.TIMEOUT ? stopped(stop) : end(Kind.NEVER_STARTED, stop.reason());
        } else if (failure instanceof IOException) {
            // The state directory or the machine is at fault, not the task.
            return end(Kind.NEVER_STARTED, Complaints.describe(failure));
        }
        String reason =
                failure instanceof CannotStart ? String.valueOf(failure.getMessage()) : Complaints.describe(failure);
        log.note(reason);
        return end(
                failure instanceof CannotStart cause && cause.isPermanent() ? Kind.UNRUNNABLE : Kind.SPAWN_FAILED,
                reason);
    }

    /** Waits until every process of the command is gone, and says what its end means. */
    private AttemptEnd outcome(Observation seen) throws InterruptedException {
        RunFile.Exit exit = seen.phase() == null ? null : seen.phase().exit();
        if (seen.fate() == Fate.MISSING && seen.stop() == null && !seen.neverStarted()) {
            sitOut(settings.crashGrace().toMillis() - age());
        } else if (exit != null && exit.keeperSignalled() && exit.code() != 0) {
            // If this is a shutdown, the dispatcher's own TERM is near, and the next boot should be the judge.
            sitOut(SHUTDOWN_NOTICE_MILLIS);
        }
        reaper.clear();
        if (seen.stop() != null) {
            return stopped(seen.stop());
        } else if (seen.endedByShutdown()) {
            return end(Kind.INTERRUPTED, "the machine or container was shut down");
        } else if (seen.neverStarted()) {
            return end(Kind.NEVER_STARTED, "its keeper ended before starting it");
        } else if (seen.wasNotExecuted()) {
            return end(Kind.SPAWN_FAILED, ("cannot execute the command\n" + log.tail(DETAIL_BYTES)).strip());
        }
        return exit != null ? end(Kind.EXITED, null) : end(Kind.CRASHED, "the worker is gone and left no exit code");
    }

    private AttemptEnd stopped(StopCause cause) {
        String limit = attempt.task().timeout().map(Durations::format).orElse("its time");
        return cause == StopCause.TIMEOUT
                ? end(Kind.TIMED_OUT, "timed out after " + limit)
                : end(Kind.INTERRUPTED, cause.reason());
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

    private AttemptEnd end(Kind kind, @Nullable String detail) {
        return AttemptEnd.of(attempt.run().id(), kind, detail);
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
