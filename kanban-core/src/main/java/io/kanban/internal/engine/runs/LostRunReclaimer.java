package io.kanban.internal.engine.runs;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Settles runs whose lease has lapsed or whose process has died, and makes tasks ready whose time has come. Every claim
 * does this first, so it happens even when no dispatcher is running.
 */
public final class LostRunReclaimer {
    private static final int CHUNK = 1_024;

    private LostRunReclaimer() {}

    public static void settleLeases(WriteContext change, Set<Long> spared) {
        String hostId = change.site().hostId();
        forEachHolding(change, change.runs.lapsed(change.now, hostId), (task, run) -> {
            if (run.leaseExpiresAt <= change.now && !spared.contains(run.id)) {
                change.lockTime.requireNoLongWait();
                Long deadline = run.deadline;
                boolean timedOut = !run.isSupervised() && deadline != null && deadline <= run.leaseExpiresAt;
                lose(
                        change,
                        task,
                        run,
                        timedOut
                                ? RunEnd.of(
                                        RunOutcome.TIMED_OUT,
                                        "timed out after "
                                                + Durations.format(
                                                        Duration.ofMillis(run.leaseExpiresAt - run.startedAt)))
                                : RunEnd.of(RunOutcome.EXPIRED, "the lease of " + run.worker + " lapsed"));
            }
        });
    }

    /** Settles the claims whose process is known to be dead. Returns whether there were any. */
    public static boolean settleDeaths(WriteContext change) {
        List<String> dead = deadProcesses(change);
        for (String process : dead) {
            forEachHolding(
                    change,
                    change.runs.watching(change.site().hostId(), process),
                    (task, run) ->
                            lose(change, task, run, RunEnd.of(RunOutcome.CRASHED, "process " + run.pid + " died")));
        }
        return !dead.isEmpty();
    }

    public static List<String> deadProcesses(ReadContext scope) {
        List<String> dead = new ArrayList<>();
        for (String process : scope.runs.watchedProcesses(scope.site().hostId())) {
            if (isDead(process)) {
                dead.add(process);
            }
        }
        return dead;
    }

    public static boolean isDead(String process) {
        Optional<ProcessIdentity> identity = ProcessIdentity.decode(process);
        return identity.isPresent() && Processes.probe(identity.get()) == Liveness.DEAD;
    }

    /** The version stays, since such a task already reads as ready. */
    public static void readyDueTasks(WriteContext change) {
        List<TaskRow> due;
        do {
            due = change.tasks.lockDueOutlines(change.now, CHUNK);
            for (TaskRow task : due) {
                change.setStatus(task, TaskStatus.READY);
                change.event(task.id, null, "ready", Map.of("status", "ready"));
            }
            change.tasks.updateReadiness(due);
        } while (due.size() == CHUNK);
    }

    /** Locks the runs' tasks and reads the runs again, since another writer may have got there first. */
    private static void forEachHolding(WriteContext change, List<RunRow> suspects, BiConsumer<TaskRow, RunRow> action) {
        for (int from = 0; from < suspects.size(); from += CHUNK) {
            List<RunRow> chunk = suspects.subList(from, Math.min(suspects.size(), from + CHUNK));
            Map<Long, TaskRow> tasks = ReadContext.byId(
                    change.tasks.lockFree(chunk.stream().map(run -> run.taskId).toList()));
            for (RunRow run : change.runs.lock(chunk.stream()
                    .filter(suspect -> tasks.containsKey(suspect.taskId))
                    .map(suspect -> suspect.id)
                    .toList())) {
                TaskRow task = tasks.get(run.taskId);
                if (task != null && run.holding) {
                    action.accept(task, run);
                }
            }
            change.flush();
        }
    }

    private static void lose(WriteContext change, TaskRow task, RunRow run, RunEnd ending) {
        run.holding = false;
        if (!run.isOpen()) {
            change.save(run);
            change.event(task.id, run.id, "freed", Map.of());
        } else if (run.prefetched) {
            RunFinisher.settle(
                    change, task, run, RunEnd.of(RunOutcome.RELEASED, "only prefetched when " + ending.error()));
        } else {
            // The back-off counts from the last sign of life: waiting out the lease was a pause already.
            long lastSign = ending.outcome() == RunOutcome.TIMED_OUT
                    ? run.leaseExpiresAt
                    : run.leaseExpiresAt - run.leaseMillis;
            // After a step of the clock, the last sign can lie in the future.
            RunFinisher.settle(change, task, run, ending, Math.min(lastSign, change.now), false);
        }
    }
}
