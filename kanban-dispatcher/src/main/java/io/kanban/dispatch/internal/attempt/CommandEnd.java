package io.kanban.dispatch.internal.attempt;

import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one command of an attempt ended.
 *
 * @param phase null if the run file is missing
 * @param stop why a dispatcher ended it, if one did
 */
record CommandEnd(
        Fate fate, RunFile.@Nullable Phase phase, @Nullable StopCause stop) {

    private static final Set<Integer> BY_HUP_KILL_OR_TERM = Set.of(129, 137, 143);

    enum Fate {
        EXITED,
        /** No exit code was left, but this dispatcher saw the keeper die. */
        KEEPER_DIED,
        /** The process is gone, and nobody saw it end. */
        MISSING,
        /** The machine has rebooted, or the container has ended. */
        MACHINE_GONE
    }

    @Nullable
    Integer exitCode() {
        RunFile.Exit exit = phase == null ? null : phase.exit();
        return exit == null || wasNotExecuted() ? null : exit.code();
    }

    @Nullable
    Long pid() {
        ProcessIdentity worker = phase == null ? null : phase.worker();
        return worker == null ? null : worker.pid();
    }

    /** Whether the keeper tried to execute the command, and could not. */
    boolean wasNotExecuted() {
        return phase != null && phase.exit() != null && (phase.unstarted() || failedBeforeItsRecord());
    }

    /**
     * A line goes to the run file before anything is executed, so a failure without that line came before the
     * command. An exit of 0 without it only means that the run file was lost.
     */
    boolean failedBeforeItsRecord() {
        RunFile.Exit exit = phase == null || phase.mayHaveRun() ? null : phase.exit();
        return exit != null && exit.code() != 0;
    }

    /**
     * Whether the keeper ended before it began the job. After a reboot we cannot tell, since run files are not synced.
     */
    boolean neverStarted() {
        return phase != null && phase.exit() == null && !phase.mayHaveRun() && fate != Fate.MACHINE_GONE;
    }

    boolean failedBesideSignalledKeeper() {
        RunFile.Exit exit = phase == null ? null : phase.exit();
        return exit != null && exit.keeperSignalled() && exit.code() != 0;
    }

    /** Whether the command was ended by the shutdown of the machine or container in which it ran. */
    boolean endedByShutdown() {
        RunFile.Exit exit = phase == null ? null : phase.exit();
        if (phase == null || exit == null) {
            return fate == Fate.MACHINE_GONE;
        }
        return exit.code() != 0
                && (Processes.fromAnotherBoot(phase.keeper())
                        ? exit.keeperSignalled() || BY_HUP_KILL_OR_TERM.contains(exit.code())
                        : exit.keeperSignalled() && !Processes.isVisible(phase.keeper()));
    }
}
