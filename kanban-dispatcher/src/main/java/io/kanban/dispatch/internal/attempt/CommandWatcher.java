package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.attempt.CommandEnd.Fate;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import java.io.IOException;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Watches one command of an attempt, whether started or adopted, until it ends. It also carries out stop requests. */
final class CommandWatcher {
    /** Jobs that end within this time are spared a read of the run file and a commit to record their pid. */
    private static final long FIRST_LOOK_MILLIS = 25;

    private static final long LOOK_MILLIS = 250;
    private static final long ADOPTED_LOOK_MILLIS = 100;
    private static final long CLOSE_LOOK_MILLIS = 20;
    private static final long WITNESS_LOOK_MILLIS = 1_000;
    /**
     * How many checks to allow for a keeper to write the exit after its worker has gone. It is a count and not a time,
     * so that a suspend does not use it up.
     */
    private static final int LOOKS_FOR_EXIT = 50;

    private final RunFile file;
    private final String mark;
    private final AttemptControl control;
    private final ProcessTerminator terminator;
    private final AttemptLog log;
    private @Nullable StopCause stop;

    CommandWatcher(RunFile file, String mark, AttemptControl control, ProcessTerminator terminator, AttemptLog log) {
        this.mark = mark;
        this.file = file;
        this.control = control;
        this.terminator = terminator;
        this.log = log;
    }

    /**
     * Reads the run file; empty if it is missing or another attempt's. A read error is retried, since the attempt may
     * be alive.
     */
    Optional<RunFile.Contents> read() throws InterruptedException {
        while (true) {
            try {
                return file.read().filter(contents -> contents.header().mark().equals(mark));
            } catch (IOException unreadable) {
                terminator.reportProblem("cannot read its run file: " + ProblemLog.describe(unreadable));
                control.pause(WITNESS_LOOK_MILLIS);
            }
        }
    }

    /** Follows the job that this dispatcher has just given to a keeper. */
    CommandEnd follow(Keeper keeper) throws InterruptedException {
        RunFile.Phase phase = RunFile.Phase.of(keeper.identity(), null);
        long firstLook = MonotonicClock.now() + FIRST_LOOK_MILLIS;
        while (keeper.exit() == null && !keeper.isGone() && MonotonicClock.now() < firstLook) {
            control.pause(FIRST_LOOK_MILLIS);
        }
        while (true) {
            boolean gone = keeper.isGone();
            RunFile.Exit exit = keeper.exit();
            if (gone || exit != null || phase.worker() == null) {
                phase = refreshed(phase);
            }
            // The exit reaches the file just before the keeper reports it. Wait for the report, since only then is the
            // keeper free for another job.
            if (exit != null || (gone && phase.exit() != null)) {
                return ended(Fate.EXITED, exit != null ? phase.withExit(exit) : phase);
            } else if (gone) {
                return outliveKeeper(phase, Fate.KEEPER_DIED);
            }
            control.pause(check(phase, LOOK_MILLIS));
        }
    }

    /**
     * Follows a command that an earlier dispatcher started. If the board is a copy, the run file may be out of date:
     * the command may have ended long ago, and its keeper may be running other jobs.
     *
     * @param inOwnPool tells the pids of the keepers that serve this dispatcher's other attempts
     */
    CommandEnd adopt(RunFile.Contents contents, LongPredicate inOwnPool) throws InterruptedException {
        if (contents.stop() != null) {
            stop = StopCause.parse(contents.stop());
            control.stop(stop);
        }
        RunFile.Phase phase = contents.current();
        if (!Processes.isVisible(phase.keeper())) {
            return followUnseen(phase);
        }
        for (int looksWithoutWorker = 0; ; ) {
            Liveness keeper = probe(phase.keeper());
            boolean movedOn = keeper == Liveness.ALIVE
                    && (inOwnPool.test(phase.keeper().pid()) || looksWithoutWorker > LOOKS_FOR_EXIT);
            phase = refreshed(phase);
            ProcessIdentity worker = phase.worker();
            // Ignore an exit while the worker lives. It belongs to another run with the same id, and release 1 did not
            // write the keeper's pid, by which we would know that.
            if (phase.exit() != null && (worker == null || Processes.probe(worker) != Liveness.ALIVE)) {
                return ended(Fate.EXITED, phase);
            } else if (movedOn && worker == null) {
                return adoptWithoutFile(null);
            } else if (keeper == Liveness.DEAD || movedOn) {
                return outliveKeeper(phase, Fate.MISSING);
            }
            looksWithoutWorker +=
                    worker != null && ProcessHandle.of(worker.pid()).isEmpty() ? 1 : 0;
            control.pause(check(phase, ADOPTED_LOOK_MILLIS));
        }
    }

    /** Follows an attempt whose run file is lost, by its mark and by the worker that the board knows of. */
    CommandEnd adoptWithoutFile(@Nullable ProcessIdentity worker) throws InterruptedException {
        if (worker == null) {
            while (terminator.anyRemain()) {
                carryOutStop(null);
                control.pause(LOOK_MILLIS);
            }
            return new CommandEnd(Fate.MISSING, null, stop);
        }
        RunFile.Phase phase = RunFile.Phase.of(worker, worker);
        return Processes.isVisible(worker) ? outliveKeeper(phase, Fate.MISSING) : followUnseen(phase);
    }

    /** A worker whose keeper was killed runs on, and may still report. Only its exit code is lost. */
    private CommandEnd outliveKeeper(RunFile.Phase known, Fate fate) throws InterruptedException {
        for (RunFile.Phase phase = known; ; control.pause(check(phase, ADOPTED_LOOK_MILLIS))) {
            ProcessIdentity worker = phase.worker();
            if (worker == null) {
                terminator.tree().learn(phase);
                boolean forkRemains = terminator.anyRemain();
                phase = refreshed(phase);
                if (!forkRemains && phase.worker() == null) {
                    return ended(fate, phase);
                }
            } else if (probe(worker) == Liveness.DEAD) {
                return ended(fate, phase);
            }
        }
    }

    /** Follows a command in another PID namespace. We can read its run file and witness lock, but cannot signal it. */
    private CommandEnd followUnseen(RunFile.Phase known) throws InterruptedException {
        for (RunFile.Phase phase = known; ; control.pause(WITNESS_LOOK_MILLIS)) {
            Liveness liveness =
                    Processes.fromAnotherBoot(phase.keeper()) ? Liveness.DEAD : LiveAttempts.byWitness(file, phase);
            phase = refreshed(phase);
            StopCause wanted = control.stopCause();
            boolean givenUp = wanted == StopCause.CANCEL
                    || wanted == StopCause.SUSPENDED
                    || wanted == StopCause.OVERRULED
                    || wanted == StopCause.FORGOTTEN;
            if (phase.exit() != null || liveness == Liveness.DEAD || (liveness == Liveness.UNKNOWN && givenUp)) {
                return new CommandEnd(phase.exit() != null ? Fate.EXITED : Fate.MACHINE_GONE, phase, stop);
            } else if (liveness == Liveness.UNKNOWN) {
                terminator.reportProblem("it was started in another PID namespace, and whether it lives is unknown."
                        + " If it is gone, cancel the task and retry it");
            } else if (wanted != null) {
                terminator.reportProblem("it runs in another PID namespace, and cannot be ended from here");
            }
            log.enforceLimit(true);
        }
    }

    private Liveness probe(ProcessIdentity process) throws InterruptedException {
        Liveness liveness = Processes.probeClosely(process);
        if (liveness == Liveness.UNKNOWN) {
            terminator.reportProblem(
                    "whether process " + process.pid() + " lives cannot be told, so the task stays held");
            control.pause(WITNESS_LOOK_MILLIS);
        }
        return liveness;
    }

    /** Records the worker, carries out any stop and limits the log. Returns the milliseconds until the next check. */
    private long check(RunFile.Phase known, long usualPause) throws InterruptedException {
        RunFile.Phase phase = known.worker() == null && control.stopCause() != null ? withMarkedWorker(known) : known;
        ProcessIdentity worker = phase.worker();
        if (worker == null) {
            return CLOSE_LOOK_MILLIS;
        }
        control.found(worker);
        terminator.tree().learn(phase);
        carryOutStop(phase);
        return log.enforceLimit(true) ? CLOSE_LOOK_MILLIS : stop != null ? ADOPTED_LOOK_MILLIS : usualPause;
    }

    /** Finds the worker by its mark, so that it can be stopped even if the run file was lost before we read its pid. */
    private RunFile.Phase withMarkedWorker(RunFile.Phase phase) {
        try {
            return new ProcessTree(mark, parent -> false)
                    .survey().stream()
                            .findFirst()
                            .map(oldest -> RunFile.Phase.of(phase.keeper(), oldest))
                            .orElse(phase);
        } catch (IOException failed) {
            terminator.reportProblem("cannot look for its processes: " + ProblemLog.describe(failed));
            return phase;
        }
    }

    private void carryOutStop(RunFile.@Nullable Phase phase) throws InterruptedException {
        StopCause wanted = control.stopCause();
        if (wanted == null) {
            return;
        }
        // Do not record a stop for a command that has already ended: its exit code decides, however late we look.
        if (stop == null && (phase == null || !hasEnded(phase))) {
            stop = wanted;
            try {
                if (read().isPresent()) {
                    file.recordStop(wanted.word());
                }
            } catch (IOException failed) {
                terminator.reportProblem("cannot write its run file: " + ProblemLog.describe(failed));
            }
        }
        terminator.terminate((stop != null ? stop : wanted).reason());
    }

    private boolean hasEnded(RunFile.Phase phase) throws InterruptedException {
        ProcessIdentity worker = phase.worker();
        Liveness liveness = worker == null ? Liveness.UNKNOWN : Processes.probe(worker);
        return liveness == Liveness.UNKNOWN ? refreshed(phase).exit() != null : liveness == Liveness.DEAD;
    }

    private CommandEnd ended(Fate fate, RunFile.Phase phase) {
        terminator.tree().learn(phase);
        return new CommandEnd(fate, phase, stop);
    }

    private RunFile.Phase refreshed(RunFile.Phase phase) throws InterruptedException {
        return read().map(RunFile.Contents::current)
                .filter(current -> current.keeper().equals(phase.keeper()))
                .orElse(phase);
    }
}
