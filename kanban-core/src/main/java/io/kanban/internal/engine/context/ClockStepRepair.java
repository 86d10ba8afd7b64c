package io.kanban.internal.engine.context;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ClockSteps;
import io.kanban.internal.rules.ExitRules;
import io.kanban.internal.store.dao.LaneWriter;
import io.kanban.internal.store.fast.StoredTimes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Corrects stored times after the clock was set back, by the rules in {@link ClockSteps}. Finding them means reading
 * every waiting and running task. So a process looks only the first time, when it sees the board's clock fall behind
 * its own timer, and once a minute.
 */
public final class ClockStepRepair {
    private static final long SEARCH_INTERVAL_MILLIS = 60_000;

    /** The furthest that the board's clock has been ahead of the timer since the last search that found nothing. */
    private volatile long greatestLead = Long.MIN_VALUE;

    private volatile long nextSearch = timer();

    private final AtomicLong latestTime = new AtomicLong(Long.MIN_VALUE);
    private volatile boolean mayRepair;

    /**
     * @param ownClock whether the program has brought a clock of its own. That one may simply be behind the clock of
     *     the others, whose leases it must not cut short, so it counts only once it was seen to step back.
     */
    ClockStepRepair(boolean ownClock) {
        mayRepair = !ownClock;
    }

    /** Moves a run back if the clock was set back since its last renewal. The caller holds the lock of its task. */
    public static void follow(WriteContext write, RunRow run) {
        // The clock is read afresh, since this write may have waited for the one that renewed the run.
        if (ClockSteps.isAhead(run, write.now) && ClockSteps.isAhead(run, write.transaction.now())) {
            ClockSteps.followRun(run, write.transaction.now());
            new StoredTimes(write.transaction).updateStartAndDeadline(run);
            write.save(run);
        }
    }

    void observe(long now) {
        if (!mayRepair && now < latestTime.accumulateAndGet(now, Math::max) - ClockSteps.TOLERANCE_MILLIS) {
            mayRepair = true;
        }
        long lead = now - timer();
        if (lead > greatestLead) {
            greatestLead = lead;
        }
    }

    /** Whether a stored time that lies ahead of this reading of the clock can be taken as a sign of a step back. */
    public boolean trusts(long now) {
        observe(now);
        return mayRepair;
    }

    /** Whether {@link #catchUp} has anything to do. */
    public boolean anyAhead(ReadContext context) {
        return !tasksAhead(context).isEmpty() || !lanesAhead(context).isEmpty();
    }

    public void catchUp(WriteContext write) {
        List<Long> ids = tasksAhead(write);
        if (!ids.isEmpty()) {
            List<TaskRow> tasks = write.tasks.lockFreeOutlines(ids);
            long now = write.transaction.now();
            write.tasks.updateReadiness(tasks.stream()
                    .filter(task -> ClockSteps.followPause(task, now))
                    .toList());
            List<Long> runIds = write
                    .runs
                    .holdingOf(tasks.stream().map(task -> task.id).toList())
                    .values()
                    .stream()
                    .map(run -> run.id)
                    .toList();
            write.runs.lock(runIds).forEach(run -> follow(write, run));
            write.flush();
        }
        for (String name : lanesAhead(write)) {
            LaneWriter writer = new LaneWriter(write.transaction);
            LaneRow lane = writer.lock(name).orElse(null);
            long now = write.transaction.now();
            if (lane != null && ClockSteps.isAhead(lane, now)) {
                lane.coolingUntil = now + ExitRules.COOL_DOWN_MILLIS;
                writer.save(lane);
            }
        }
    }

    private List<String> lanesAhead(ReadContext context) {
        List<String> names = new ArrayList<>(0);
        for (LaneRow lane : context.lanes().values()) {
            if (mayRepair && ClockSteps.isAhead(lane, context.now)) {
                names.add(lane.name);
            }
        }
        return names;
    }

    private List<Long> tasksAhead(ReadContext context) {
        long timer = timer();
        long now = context.transaction.now();
        observe(now);
        if (!mayRepair || (timer < nextSearch && now - timer >= greatestLead - ClockSteps.TOLERANCE_MILLIS)) {
            return List.of();
        }
        StoredTimes times = new StoredTimes(context.transaction);
        long future = now + ClockSteps.TOLERANCE_MILLIS;
        List<Long> ids = new ArrayList<>(times.tasksPausedAfter(future));
        ids.addAll(times.tasksHeldAfter(future, context.boardLocation().hostId()));
        // Only a search that finds nothing ends the suspicion, because a write may yet be rolled back.
        if (ids.isEmpty()) {
            greatestLead = now - timer;
            nextSearch = timer + SEARCH_INTERVAL_MILLIS;
        }
        return ids;
    }

    private static long timer() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
