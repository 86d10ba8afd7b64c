package io.kanban.internal.engine.claims;

import io.kanban.Claim;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.admission.Admission;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.admission.TaskSelector;
import io.kanban.internal.engine.context.ClaimView;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.engine.workers.SilentWorkers;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.QueueSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Claims tasks: settles what has lapsed, picks the tasks that may start, and opens a run for each. */
public final class TaskClaimer {
    private final WriteContext write;
    private final List<Claimant> claimants;
    private Set<Long> spared = Set.of();
    private boolean stoppedEarly;
    private boolean reopeningsLeft;

    /** A task and the run that holds it. */
    public record Held(TaskRow task, RunRow run) {}

    public TaskClaimer(WriteContext write, Claimant claimant) {
        this(write, List.of(claimant));
    }

    /** The claimants take one task each, in their order, and the last takes the rest. */
    public TaskClaimer(WriteContext write, List<Claimant> claimants) {
        this.write = write;
        this.claimants = claimants;
    }

    public static List<Claim> views(ReadContext context, List<Held> held) {
        List<TaskRow> rows = new ArrayList<>(held.size());
        for (Held one : held) {
            rows.add(one.task());
        }
        List<Claim> claims = new ArrayList<>(held.size());
        for (Task task : context.taskViews(rows)) {
            RunRow run = held.get(claims.size()).run();
            claims.add(new ClaimView(task, context.view(run), run.token, Instant.ofEpochMilli(run.leaseExpiresAt)));
        }
        return Collections.unmodifiableList(claims);
    }

    /** These runs are the claimer's own, and alive, whatever their leases say. */
    public TaskClaimer sparing(Set<Long> runIds) {
        spared = runIds;
        return this;
    }

    public List<Held> claimBest(ClaimFilter filter, int starting, int prefetching) {
        QueueSnapshot snapshot = snapshot();
        boolean probed = snapshot.anyWatched() && write.engine.probeIsDue();
        if (catchUp(snapshot, probed)) {
            snapshot = snapshot();
        }
        if (starting == 0 && prefetching == 0) {
            return List.of();
        }
        TaskSelector selector = selector(filter, snapshot);
        List<TaskRow> picked = selector.pick(starting, prefetching);
        if (picked.isEmpty() && snapshot.anyWatched() && !probed && LostRunReclaimer.settleDeaths(write)) {
            selector = selector(filter, snapshot());
            picked = selector.pick(starting, prefetching);
        }
        stoppedEarly = selector.stoppedEarly();
        if (reopeningsLeft) {
            // Only now, because the lanes' locks must be taken before that of the groups.
            new GroupTable(write.transaction).applyReopeningsIfFree();
        }
        return picked.isEmpty() ? List.of() : open(picked, starting, selector.recordStarts());
    }

    /** Whether {@link #claimBest} stopped before it had seen every task, so that another claim may find more. */
    public boolean stoppedEarly() {
        return stoppedEarly;
    }

    /** Empty if the task cannot be claimed now. What had lapsed is settled all the same, so this does not throw. */
    public Optional<Held> claimTask(long id) {
        QueueSnapshot snapshot = snapshot();
        catchUp(snapshot, snapshot.anyWatched());
        TaskRow task = write.lock(id);
        OptionalLong start =
                task.statusAt(write.now) == TaskStatus.READY ? Admission.start(write, task) : OptionalLong.empty();
        return start.isPresent()
                ? Optional.of(open(List.of(task), 1, start.getAsLong()).get(0))
                : Optional.empty();
    }

    private QueueSnapshot snapshot() {
        return new QueueSnapshot(
                write.transaction, write.now, write.boardLocation().hostId());
    }

    private TaskSelector selector(ClaimFilter filter, QueueSnapshot snapshot) {
        reopeningsLeft = snapshot.anyReopening();
        if (reopeningsLeft && snapshot.anyClosedGroup() && new GroupTable(write.transaction).anyReopeningMatters()) {
            new GroupTable(write.transaction).applyReopenings();
            reopeningsLeft = false;
        }
        if (snapshot.anyGroupDue()) {
            new GroupTable(write.transaction).reopenDue(write.now);
        }
        return new TaskSelector(write, filter, snapshot);
    }

    /** Returns whether it may have ended runs, and so have made the snapshot stale. */
    private boolean catchUp(QueueSnapshot snapshot, boolean probe) {
        write.engine.clockStepRepair().catchUp(write);
        if (snapshot.anyLapsed()) {
            LostRunReclaimer.settleLeases(write, spared);
        }
        if (snapshot.anyWorkerToCheck()) {
            SilentWorkers.check(write);
        }
        boolean anyDied = probe && LostRunReclaimer.settleDeaths(write);
        if (snapshot.anyDue()) {
            LostRunReclaimer.readyDueTasks(write);
        }
        return snapshot.anyLapsed() || snapshot.anyWorkerToCheck() || anyDied;
    }

    private List<Held> open(List<TaskRow> tasks, int starting, long now) {
        long[] ids = write.transaction.dialect().nextIds(Dialect.IdKind.RUN, tasks.size());
        List<RunRow> runs = new ArrayList<>(tasks.size());
        List<Held> held = new ArrayList<>(tasks.size());
        IdentityHashMap<ProcessIdentity, String> encodedProcesses = new IdentityHashMap<>(2);
        for (TaskRow task : tasks) {
            Claimant claimant = claimants.get(Math.min(runs.size(), claimants.size() - 1));
            ProcessIdentity process = claimant.process();
            String encoded =
                    process == null ? null : encodedProcesses.computeIfAbsent(process, ProcessIdentity::encode);
            RunRow run = newRun(ids[runs.size()], task, claimant, now);
            run.prefetched = runs.size() >= starting;
            if (claimant.dispatcher()) {
                run.claimer = Objects.requireNonNull(encoded);
                boolean merge = QueuedMerges.of(write, task).isPresent();
                run.worker = merge ? MergeRow.WORKER : run.worker;
                boolean hasWorkspace =
                        merge || EffectiveSettings.workspace(task.definition, write.lane(task.lane())) != null;
                task.workspaceHost = hasWorkspace ? run.hostId : null;
            } else if (process != null) {
                run.process = encoded;
                run.pid = process.pid();
            }
            write.move(task, TaskStatus.RUNNING, "claimed", run.id, Map.of("worker", run.worker));
            runs.add(run);
            held.add(new Held(task, run));
        }
        write.runs.insert(runs);
        return held;
    }

    private RunRow newRun(long id, TaskRow task, Claimant claimant, long now) {
        LaneRow lane = write.lane(task.lane());
        Long timeout = EffectiveSettings.timeoutMillis(task.definition, lane);
        RunRow run = new RunRow();
        run.id = id;
        run.taskId = task.id;
        run.number = ++task.runCount;
        run.holding = true;
        run.dispatched = claimant.dispatcher();
        run.claimer = claimant.workerId();
        run.startedAt = now;
        run.deadline = timeout == null ? null : now + timeout;
        run.leaseMillis = EffectiveSettings.leaseMillis(claimant.leaseMillis(), lane);
        run.renew(now);
        run.token = Tokens.next();
        run.lane = task.lane();
        run.resources = task.definition.resources;
        run.worker = claimant.worker();
        run.host = write.engine.hostName();
        run.hostId = write.boardLocation().hostId();
        return run;
    }
}
