package io.kanban.internal.engine.runs;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.workers.WorkerDao;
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

    public static void settleLeases(WriteContext write, Set<Long> spared) {
        String hostId = write.boardLocation().hostId();
        Set<String> excused = workersCutOffToo(write);
        forEachHolding(write, write.runs.lapsed(write.now, hostId), (task, run) -> {
            if (run.leaseExpiresAt <= write.now && run.claimer != null && excused.contains(run.claimer)) {
                run.renew(write.now);
                write.save(run);
            } else if (run.leaseExpiresAt <= write.now && !spared.contains(run.id)) {
                write.lockTime.requireNoLongWait();
                Long deadline = run.deadline;
                boolean timedOut = !run.isSupervised() && deadline != null && deadline <= run.leaseExpiresAt;
                lose(
                        write,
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

    /**
     * The listed library workers, if this process has just come through an outage. They could not renew their leases in
     * it, so they get new ones. If one of them is really gone, its silence will show that.
     */
    private static Set<String> workersCutOffToo(WriteContext write) {
        return write.transaction.format() >= WorkerDao.FORMAT && write.engine.followsOutage(write)
                ? Set.copyOf(write.transaction.dao(WorkerDao.class).ids())
                : Set.of();
    }

    /** Settles the claims whose process is known to be dead. Returns whether there were any. */
    public static boolean settleDeaths(WriteContext write) {
        List<String> dead = deadProcesses(write);
        for (String process : dead) {
            forEachHolding(
                    write,
                    write.runs.watching(write.boardLocation().hostId(), process),
                    (task, run) ->
                            lose(write, task, run, RunEnd.of(RunOutcome.CRASHED, "process " + run.pid + " died")));
        }
        return !dead.isEmpty();
    }

    /** Ends these runs as if their leases had lapsed. It passes over those whose tasks another writer has locked. */
    public static void expire(WriteContext write, List<RunRow> runs, String error) {
        forEachHolding(write, runs, (task, run) -> lose(write, task, run, RunEnd.of(RunOutcome.EXPIRED, error)));
    }

    public static List<String> deadProcesses(ReadContext context) {
        List<String> dead = new ArrayList<>();
        for (String process :
                context.runs.watchedProcesses(context.boardLocation().hostId())) {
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
    public static void readyDueTasks(WriteContext write) {
        List<TaskRow> due;
        do {
            due = write.tasks.lockDueOutlines(write.now, CHUNK);
            for (TaskRow task : due) {
                write.setStatus(task, TaskStatus.READY);
                write.event(task.id, null, "ready", Map.of("status", "ready"));
            }
            write.tasks.updateReadiness(due);
        } while (due.size() == CHUNK);
    }

    /** Locks the runs' tasks and reads the runs again, since another writer may have got there first. */
    private static void forEachHolding(WriteContext write, List<RunRow> suspects, BiConsumer<TaskRow, RunRow> action) {
        for (int from = 0; from < suspects.size(); from += CHUNK) {
            List<RunRow> chunk = suspects.subList(from, Math.min(suspects.size(), from + CHUNK));
            Map<Long, TaskRow> tasks = ReadContext.byId(
                    write.tasks.lockFree(chunk.stream().map(run -> run.taskId).toList()));
            for (RunRow run : write.runs.lock(chunk.stream()
                    .filter(suspect -> tasks.containsKey(suspect.taskId))
                    .map(suspect -> suspect.id)
                    .toList())) {
                TaskRow task = tasks.get(run.taskId);
                if (task != null && run.holding) {
                    action.accept(task, run);
                }
            }
            write.flush();
        }
    }

    private static void lose(WriteContext write, TaskRow task, RunRow run, RunEnd ending) {
        run.holding = false;
        if (!run.isOpen()) {
            write.save(run);
            write.event(task.id, run.id, "freed", Map.of());
        } else if (MergeRow.isMerge(run)) {
            // The work has succeeded, and a merge can always be repeated.
            RunFinisher.settle(write, task, run, RunEnd.of(RunOutcome.RELEASED, ending.error()));
        } else if (run.prefetched) {
            RunFinisher.settle(
                    write, task, run, RunEnd.of(RunOutcome.RELEASED, "only prefetched when " + ending.error()));
        } else {
            // The back-off counts from the last sign of life: waiting out the lease was a pause already.
            long lastSign = ending.outcome() == RunOutcome.TIMED_OUT
                    ? run.leaseExpiresAt
                    : run.leaseExpiresAt - run.leaseMillis;
            // After a step of the clock, the last sign can lie in the future.
            RunFinisher.settle(write, task, run, ending, Math.min(lastSign, write.now), false);
        }
    }
}
