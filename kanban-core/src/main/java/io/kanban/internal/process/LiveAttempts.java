package io.kanban.internal.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the dispatched attempts that may still have processes. It reads only the run files, and not the board. */
public final class LiveAttempts {
    private static final int LOCK_IS_HELD = 1;

    private LiveAttempts() {}

    /**
     * An attempt that is not known to be over.
     *
     * @param taskId 0 if its run file cannot be read
     * @param liveness alive or unknown
     * @param pids those of its processes that can be seen
     */
    public record LiveAttempt(long runId, long taskId, Liveness liveness, List<Long> pids) {
        @Override
        public String toString() {
            String name = taskId == 0 ? "run " + runId : "task " + taskId;
            return name + (liveness == Liveness.ALIVE ? " (pids " + pids + ")" : " (its processes cannot be seen)");
        }
    }

    /** Looks at every run file in the {@code run} folder of a state directory. It changes nothing. */
    public static List<LiveAttempt> in(Path runDirectory) throws IOException {
        List<LiveAttempt> live = new ArrayList<>();
        for (long runId : RunFile.runIds(runDirectory)) {
            RunFile file = RunFile.of(runDirectory, runId);
            try {
                Optional<RunFile.Contents> contents = file.read();
                if (contents.isPresent()) {
                    look(runId, file, contents.get()).ifPresent(live::add);
                }
            } catch (IOException unreadable) {
                live.add(new LiveAttempt(runId, 0, Liveness.UNKNOWN, List.of()));
            }
        }
        return live;
    }

    /**
     * Tells whether a command in another PID namespace, such as an earlier container, is alive, by testing the witness
     * lock that its processes hold. Java cannot test that kind of lock, so this runs {@code flock}.
     */
    public static Liveness byWitness(RunFile file, RunFile.Phase phase) {
        String name = phase.witness();
        if (name == null || !Files.isRegularFile(file.path().resolveSibling(name))) {
            return Liveness.UNKNOWN;
        }
        try {
            Process flock = ChildProcesses.start(new ProcessBuilder(
                            "flock", "-n", file.path().resolveSibling(name).toString(), "/bin/sh", "-c", ":")
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD));
            int status = flock.onExit().join().exitValue();
            return status == 0 ? Liveness.DEAD : status == LOCK_IS_HELD ? Liveness.ALIVE : Liveness.UNKNOWN;
        } catch (IOException noFlock) {
            return Liveness.UNKNOWN;
        }
    }

    private static Optional<LiveAttempt> look(long runId, RunFile file, RunFile.Contents contents) throws IOException {
        RunFile.Phase phase = contents.current();
        long taskId = contents.header().taskId();
        if (Processes.fromAnotherBoot(phase.keeper())) {
            return Optional.empty();
        }
        if (!Processes.isVisible(phase.keeper())) {
            return phase.exit() != null || byWitness(file, phase) == Liveness.DEAD
                    ? Optional.empty()
                    : Optional.of(new LiveAttempt(runId, taskId, Liveness.UNKNOWN, List.of()));
        }
        ProcessTree tree = new ProcessTree(contents.header().mark(), parent -> false);
        tree.learn(phase);
        List<Long> pids = tree.survey().stream().map(ProcessIdentity::pid).toList();
        return pids.isEmpty() ? Optional.empty() : Optional.of(new LiveAttempt(runId, taskId, Liveness.ALIVE, pids));
    }
}
