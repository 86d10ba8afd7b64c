package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.attempt.Observation.Fate;
import io.kanban.dispatch.internal.support.Complaints;
import io.kanban.dispatch.internal.support.Monotonic;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches one command of an attempt until it has ended, and carries out a stop. It works alike for an adopted one. */
final class Follower {
    /** A shorter job ends before its run file is first read, and before its pid would cost a commit. */
    private static final long FIRST_LOOK_MILLIS = 25;

    private static final long LOOK_MILLIS = 250;
    private static final long ADOPTED_LOOK_MILLIS = 100;
    private static final long CLOSE_LOOK_MILLIS = 20;
    private static final long WITNESS_LOOK_MILLIS = 1_000;

    private final RunFile file;
    private final Control control;
    private final Reaper reaper;
    private final AttemptLog log;
    private @Nullable StopCause stop;

    Follower(RunFile file, Control control, Reaper reaper, AttemptLog log) {
        this.file = file;
        this.control = control;
        this.reaper = reaper;
        this.log = log;
    }

    /** The run file. One that cannot be read is waited for: the attempt may be alive. */
    Optional<RunFile.Contents> read() throws InterruptedException {
        while (true) {
            try {
                return file.read();
            } catch (IOException unreadable) {
                reaper.complain("cannot read its run file: " + Complaints.describe(unreadable));
                control.pause(WITNESS_LOOK_MILLIS);
            }
        }
    }

    /** Follows the job that this dispatcher has just given to a keeper. */
    Observation follow(Keeper keeper) throws InterruptedException {
        RunFile.Phase phase = new RunFile.Phase(keeper.identity(), null, null, false, null);
        long firstLook = Monotonic.now() + FIRST_LOOK_MILLIS;
        while (keeper.exit() == null && !keeper.isGone() && Monotonic.now() < firstLook) {
            control.pause(FIRST_LOOK_MILLIS);
        }
        while (true) {
            boolean gone = keeper.isGone();
            RunFile.Exit exit = keeper.exit();
            if (gone || exit != null || phase.worker() == null) {
                phase = refreshed(phase);
            }
            // The file has the exit a moment before the keeper says so, and only then is the keeper free again.
            if (exit != null || (gone && phase.exit() != null)) {
                return ended(Fate.EXITED, exit != null ? phase.withExit(exit) : phase);
            } else if (gone) {
                return outliveKeeper(phase, Fate.KEEPER_DIED);
            }
            control.pause(tend(phase, LOOK_MILLIS));
        }
    }

    /** Follows what an earlier dispatcher started. */
    Observation adopt(RunFile.Contents contents) throws InterruptedException {
        if (contents.stop() != null) {
            stop = StopCause.parse(contents.stop());
            control.stop(stop);
        }
        RunFile.Phase phase = contents.current();
        if (!Processes.isVisible(phase.keeper())) {
            return followUnseen(phase);
        }
        while (true) {
            Liveness keeper = probe(phase.keeper());
            phase = refreshed(phase);
            if (phase.exit() != null) {
                return ended(Fate.EXITED, phase);
            } else if (keeper == Liveness.DEAD) {
                return outliveKeeper(phase, Fate.MISSING);
            }
            control.pause(tend(phase, ADOPTED_LOOK_MILLIS));
        }
    }

    /** Follows an attempt whose run file is lost, by its mark and by the worker that the board knows of. */
    Observation adoptWithoutFile(@Nullable ProcessIdentity worker) throws InterruptedException {
        if (worker == null) {
            while (reaper.anyRemain()) {
                carryOutStop();
                control.pause(LOOK_MILLIS);
            }
            return new Observation(Fate.MISSING, null, stop);
        }
        RunFile.Phase phase = new RunFile.Phase(worker, worker, null, false, null);
        return Processes.isVisible(worker) ? outliveKeeper(phase, Fate.MISSING) : followUnseen(phase);
    }

    /** A worker whose keeper was killed runs on, and may still report. Only its exit code is lost. */
    private Observation outliveKeeper(RunFile.Phase known, Fate fate) throws InterruptedException {
        for (RunFile.Phase phase = known; ; control.pause(tend(phase, ADOPTED_LOOK_MILLIS))) {
            ProcessIdentity worker = phase.worker();
            if (worker == null) {
                reaper.tree().learn(phase);
                boolean forkRemains = reaper.anyRemain();
                phase = refreshed(phase);
                if (!forkRemains && phase.worker() == null) {
                    return ended(fate, phase);
                }
            } else if (probe(worker) == Liveness.DEAD) {
                return ended(fate, phase);
            }
        }
    }

    /** From another PID namespace, only the run file and the witness lock can be seen, and no signal can be sent. */
    private Observation followUnseen(RunFile.Phase known) throws InterruptedException {
        for (RunFile.Phase phase = known; ; control.pause(WITNESS_LOOK_MILLIS)) {
            Liveness liveness =
                    Processes.fromAnotherBoot(phase.keeper()) ? Liveness.DEAD : LiveAttempts.byWitness(file, phase);
            phase = refreshed(phase);
            StopCause wanted = control.stopCause();
            boolean givenUp =
                    wanted == StopCause.CANCEL || wanted == StopCause.OVERRULED || wanted == StopCause.FORGOTTEN;
            if (phase.exit() != null || liveness == Liveness.DEAD || (liveness == Liveness.UNKNOWN && givenUp)) {
                return new Observation(phase.exit() != null ? Fate.EXITED : Fate.MACHINE_GONE, phase, stop);
            } else if (liveness == Liveness.UNKNOWN) {
                reaper.complain("it was started in another PID namespace, and whether it lives is unknown."
                        + " If it is gone, cancel the task and retry it");
            } else if (wanted != null) {
                reaper.complain("it runs in another PID namespace, and cannot be ended from here");
            }
            log.keepCap(true);
        }
    }

    private Liveness probe(ProcessIdentity process) throws InterruptedException {
        Liveness liveness = Processes.probeClosely(process);
        if (liveness == Liveness.UNKNOWN) {
            reaper.complain("whether process " + process.pid() + " lives cannot be told, so the task stays held");
            control.pause(WITNESS_LOOK_MILLIS);
        }
        return liveness;
    }

    /** Does what a running command needs, and returns how long the next look can wait. */
    private long tend(RunFile.Phase phase, long usualPause) {
        ProcessIdentity worker = phase.worker();
        if (worker == null) {
            return CLOSE_LOOK_MILLIS;
        }
        control.found(worker);
        reaper.tree().learn(phase);
        carryOutStop();
        return log.keepCap(true) ? CLOSE_LOOK_MILLIS : stop != null ? ADOPTED_LOOK_MILLIS : usualPause;
    }

    private void carryOutStop() {
        StopCause wanted = control.stopCause();
        if (wanted == null) {
            return;
        }
        if (stop == null) {
            stop = wanted;
            try {
                file.recordStop(wanted.word());
            } catch (IOException failed) {
                reaper.complain("cannot write its run file: " + Complaints.describe(failed));
            }
        }
        reaper.strike(stop.reason());
    }

    private Observation ended(Fate fate, RunFile.Phase phase) {
        reaper.tree().learn(phase);
        return new Observation(fate, phase, stop);
    }

    private RunFile.Phase refreshed(RunFile.Phase phase) throws InterruptedException {
        return read().map(RunFile.Contents::current)
                .filter(current -> current.keeper().equals(phase.keeper()))
                .orElse(phase);
    }
}
