package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.process.Processes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the processes of one attempt: TERM, then KILL after the grace, until none is left. */
final class ProcessTerminator {
    private static final Logger LOG = LoggerFactory.getLogger(ProcessTerminator.class);
    /** How long leftover processes, such as the reader of a pipe, get to finish by themselves. */
    private static final long LEFTOVER_GRACE_MILLIS = 500;

    private static final long UNKILLABLE_MILLIS = 10_000;

    private final ProcessTree tree;
    private final AttemptControl control;
    private final AttemptLog log;
    private final Duration killGrace;
    private final ProblemLog problems = new ProblemLog(LOG);
    private final String name;
    private long killAt = MonotonicClock.NEVER;

    ProcessTerminator(String name, ProcessTree tree, AttemptControl control, AttemptLog log, Duration killGrace) {
        this.name = name;
        this.tree = tree;
        this.control = control;
        this.log = log;
        this.killGrace = killGrace;
    }

    ProcessTree tree() {
        return tree;
    }

    /** Whether any of the attempt's processes is alive. True also if that cannot be determined. */
    boolean anyRemain() {
        return survey().map(members -> !members.isEmpty()).orElse(true);
    }

    /**
     * Sends TERM the first time, and KILL once the grace has passed. Call it repeatedly until the processes are gone.
     */
    void terminate(String reason) {
        survey().ifPresent(members -> terminate(members, reason));
    }

    /** Returns once the tree is gone, ending what does not end by itself. */
    void clear() throws InterruptedException {
        long began = MonotonicClock.now();
        for (long pause = 2; ; pause = Math.min(pause * 2, problems.problem().isPresent() ? 1_000 : 100)) {
            Optional<List<ProcessIdentity>> members = survey();
            if (members.isPresent() && members.get().isEmpty()) {
                break;
            }
            StopCause stop = control.stopCause();
            if (members.isPresent() && (stop != null || MonotonicClock.now() - began >= LEFTOVER_GRACE_MILLIS)) {
                terminate(members.get(), stop != null ? stop.reason() : "the command ended and left them behind");
            }
            log.enforceLimit(true);
            control.pause(pause);
        }
        killAt = MonotonicClock.NEVER;
        control.problem(null);
    }

    void reportProblem(String problem) {
        control.problem(name + ": " + problem);
        problems.raise(name + ": " + problem);
    }

    private void terminate(List<ProcessIdentity> members, String reason) {
        if (members.isEmpty()) {
            return;
        }
        long now = MonotonicClock.now();
        List<Long> pids = members.stream().map(ProcessIdentity::pid).limit(20).toList();
        if (killAt == MonotonicClock.NEVER) {
            // Send TERM only once, so that whatever a TERM handler starts can finish. Signal the oldest first, or a
            // shell would run its next command when its child dies.
            killAt = Math.min(now + killGrace.toMillis(), control.killNoLaterThan());
            log.note("ending processes " + pids + ": " + reason);
            // A suspended script must not run another line, which it would if it caught TERM.
            boolean kill = control.stopCause() == StopCause.SUSPENDED;
            killAt = kill ? now : killAt;
            members.forEach(member -> Processes.signal(member, kill));
        } else if (now >= killAt) {
            members.forEach(member -> Processes.signal(member, true));
            if (now >= killAt + UNKILLABLE_MILLIS) {
                reportProblem("processes " + pids + " survive KILL, so the task stays held");
            }
        }
    }

    private Optional<List<ProcessIdentity>> survey() {
        try {
            return Optional.of(tree.survey());
        } catch (IOException failed) {
            reportProblem("cannot look for its processes: " + ProblemLog.describe(failed));
            return Optional.empty();
        }
    }
}
