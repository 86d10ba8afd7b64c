package io.kanban.dispatch.internal.attempt;

import io.kanban.RunOutcomes;
import io.kanban.dispatch.internal.attempt.CommandEnd.Fate;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.internal.model.WorktreeState;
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
import io.kanban.internal.workspace.GitScript;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Runs or adopts one attempt: prepares its workspace, runs the worker, ends any processes that it leaves, and runs the
 * verification. It returns only when none of the attempt's processes is left.
 */
public final class AttemptSupervisor {
    /** One byte more than the board stores, by which it sees that there was more. */
    private static final int STORED_TAIL_BYTES = (64 << 10) + 1;

    private static final long CLAIMER_PATIENCE_MILLIS = 3_000;
    private static final long RETRY_MILLIS = 250;
    private final BoardInternals board;
    private final CommandStarter starter;
    private final Attempt attempt;
    private final AttemptControl control;
    private final CommandRunner commands;

    public AttemptSupervisor(
            BoardInternals board,
            DispatcherSettings settings,
            CommandStarter starter,
            Attempt attempt,
            AttemptControl control) {
        this.board = board;
        this.starter = starter;
        this.attempt = attempt;
        this.control = control;
        commands = new CommandRunner(board, settings, starter, attempt, control);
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
        AttemptLog log = new AttemptLog(boardLocation, settings, header.taskId(), header.number());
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
        commands.limit.start(MonotonicClock.now());
        if (attempt.isMerge()) {
            return finish(merge().start());
        }
        try {
            return conclude(commands.execute(
                    pause -> starter.workspaces().forWork(attempt, pause), attempt.command(), commands::beginFile));
        } catch (CommandRunner.NotExecuted refusal) {
            return finish(refusal.end);
        }
    }

    /** Takes over an attempt from an earlier dispatcher, at whatever point that one left it. */
    public AttemptEnd adopt() throws InterruptedException {
        Optional<RunFile.Contents> found = awaitRunFile();
        if (attempt.isMerge()) {
            return finish(merge().adopt(found.orElse(null)));
        }
        if (found.isEmpty()) {
            return adoptWithoutFile();
        }
        RunFile.Contents contents = found.get();
        boolean sameClock = !Processes.fromAnotherBoot(contents.work().keeper());
        commands.limit.start(
                sameClock ? Math.min(contents.header().beganMillis(), MonotonicClock.now()) : MonotonicClock.now());
        // If the verification has yet to begin, the wait is measured again later, from the worker's exit.
        boolean waitGoesOn = contents.work().exit() != null && contents.verification() == null;
        commands.limit.discount(sameClock && !waitGoesOn ? contents.waitedMillis() : 0);
        CommandEnd seen = commands.watcher.adopt(contents, starter.keepers()::isKeeper);
        if (contents.verification() == null) {
            return conclude(seen);
        }
        CommandEnd work = new CommandEnd(Fate.EXITED, contents.work(), null);
        return seen.neverStarted()
                ? conclude(work)
                : finish(commands.ends.ofVerification(commands.cleared(seen)).withExitCode(work.exitCode()));
    }

    /** Keeps the time since the worker's exit from counting against the timeout: the dispatcher may have been away. */
    private void discountTheWait(CommandEnd work) {
        RunFile.Phase phase = work.phase();
        RunFile.Exit exit = phase == null || Processes.fromAnotherBoot(phase.keeper()) ? null : phase.exit();
        commands.limit.discount(exit == null ? 0 : exit.millisAgo());
    }

    /**
     * Reads the run file. If there is none and the dispatcher that claimed the run is alive, this waits briefly: that
     * dispatcher has only just lost its lock, and may be about to start the command.
     */
    private Optional<RunFile.Contents> awaitRunFile() throws InterruptedException {
        long giveUpAt = MonotonicClock.now() + CLAIMER_PATIENCE_MILLIS;
        Optional<RunFile.Contents> contents = commands.watcher.read();
        while (contents.isEmpty()
                && MonotonicClock.now() < giveUpAt
                && !attempt.claimer().equals(Processes.current())
                && Processes.probe(attempt.claimer()) == Liveness.ALIVE) {
            control.pause(RETRY_MILLIS);
            contents = commands.watcher.read();
        }
        return contents;
    }

    private AttemptEnd adoptWithoutFile() throws InterruptedException {
        if (Processes.fromAnotherBoot(attempt.claimer()) && attempt.supervisor() == null) {
            return conclude(new CommandEnd(Fate.MACHINE_GONE, null, null));
        }
        // The run file is created before the log. If neither exists, nothing ran except perhaps git.
        if (attempt.supervisor() == null && !commands.log.exists()) {
            commands.terminator.clear();
            return commands.ends.of(Kind.NEVER_STARTED, "its dispatcher ended before starting it");
        }
        commands.limit.start(MonotonicClock.now() - commands.run.ageMillis());
        // We cannot search another PID namespace for the mark, so watch the claiming dispatcher in place of the unknown
        // worker.
        boolean searchable = attempt.supervisor() != null || Processes.isVisible(attempt.claimer());
        return conclude(commands.watcher.adoptWithoutFile(searchable ? attempt.supervisor() : attempt.claimer()));
    }

    private AttemptEnd conclude(CommandEnd work) throws InterruptedException {
        AttemptEnd end = commands.ends.ofWork(commands.cleared(work));
        if (end.kind() == Kind.SPAWN_FAILED && work.failedBeforeItsRecord() && isHostsFault()) {
            end = commands.ends.of(Kind.NEVER_STARTED, "its keeper could not write its log or its run file");
        }
        boolean mayVerify = attempt.hasVerification() && (end.kind() == Kind.EXITED || end.kind() == Kind.CRASHED);
        if (mayVerify
                && commands.run
                        .current()
                        .filter(now -> now.needsVerification(work.exitCode()))
                        .isPresent()) {
            discountTheWait(work);
            end = verify();
        }
        return finish(end.withExitCode(work.exitCode()).withPid(work.pid()));
    }

    /**
     * Decides whom to blame when the keeper could not start the command. It is the host, unless this task's log is
     * unwritable, or the run file is lost, in which case the command may have run after all.
     */
    private boolean isHostsFault() throws InterruptedException {
        File logFile = new File(commands.log.path());
        return (!logFile.exists() || (logFile.isFile() && logFile.canWrite()))
                && commands.watcher.read().isPresent();
    }

    private AttemptEnd verify() throws InterruptedException {
        commands.log.note(attempt.task().commit() ? GitScript.COMMITTING : AttemptEnds.VERIFYING);
        List<String> argv = List.of("/bin/sh", "-c", attempt.task().verify().orElse("true"));
        try {
            return commands.ends.ofVerification(commands.cleared(commands.execute(
                    pause -> starter.workspaces().forVerification(attempt, pause),
                    argv,
                    commands.file::beginVerification)));
        } catch (CommandRunner.NotExecuted refusal) {
            return commands.ends.afterWork(refusal.end);
        }
    }

    private MergeAttempt merge() {
        return new MergeAttempt(board, starter, attempt, control, commands);
    }

    /** Tells the board how the attempt left its worktree, for reviewers on other hosts and for the tasks that use it. */
    private void recordWorktree(AttemptEnd end) throws InterruptedException {
        try {
            WorktreeState state = starter.workspaces()
                    .inspectWorktree(attempt, control::pause)
                    .orElse(null);
            Attempt now = state == null ? null : commands.run.current().orElse(null);
            if (state != null && now != null) {
                boolean exitedWell =
                        end.kind() == Kind.VERIFIED || (end.kind() == Kind.EXITED && Objects.equals(end.exitCode(), 0));
                boolean succeeded =
                        now.run().outcome().map(RunOutcomes.COMPLETED::equals).orElse(exitedWell);
                commands.run.tell(() -> board.reviewBackend()
                        .recordWorktree(attempt.task().id(), attempt.run().id(), state, succeeded));
            }
        } catch (CannotStart | IOException unreadable) {
            commands.log.note("cannot read the state of the worktree: " + unreadable.getMessage());
        }
    }

    private AttemptEnd finish(AttemptEnd seen) throws InterruptedException {
        AttemptEnd end = ResultFile.addTo(seen, board.boardLocation());
        if (!attempt.isMerge() && end.kind() != Kind.NEVER_STARTED && control.stopCause() != StopCause.REMOVED) {
            recordWorktree(end);
        }
        commands.log.enforceLimit(false);
        return board.boardLocation().spansHosts() ? end.withLogTail(commands.log.tail(STORED_TAIL_BYTES)) : end;
    }
}
