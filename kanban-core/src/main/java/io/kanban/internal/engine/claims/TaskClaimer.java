package io.kanban.internal.engine.claims;

import io.kanban.Claim;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.admission.Admission;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.admission.TaskSelector;
import io.kanban.internal.engine.context.ClaimView;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.fast.QueueSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Claims tasks: settles what has lapsed, picks the tasks that may start, and opens a run for each. */
public final class TaskClaimer {
    private final WriteContext change;
    private final List<Claimant> claimants;
    private Set<Long> spared = Set.of();

    /** A task and the run that holds it. */
    public record Held(TaskRow task, RunRow run) {}

    public TaskClaimer(WriteContext change, Claimant claimant) {
        this(change, List.of(claimant));
    }

    /** The claimants take one task each, in their order, and the last takes the rest. */
    public TaskClaimer(WriteContext change, List<Claimant> claimants) {
        this.change = change;
        this.claimants = claimants;
    }

    public static List<Claim> views(ReadContext scope, List<Held> held) {
        List<TaskRow> rows = new ArrayList<>(held.size());
        for (Held one : held) {
            rows.add(one.task());
        }
        List<Claim> claims = new ArrayList<>(held.size());
        for (Task task : scope.taskViews(rows)) {
            RunRow run = held.get(claims.size()).run();
            claims.add(new ClaimView(task, scope.view(run), run.token, Instant.ofEpochMilli(run.leaseExpiresAt)));
        }
        return Collections.unmodifiableList(claims);
    }

    /** These runs are the claimer's own, and alive, whatever their leases say. */
    public TaskClaimer sparing(Set<Long> runIds) {
        spared = runIds;
        return this;
    }

    public List<Held> claimBest(ClaimFilter demand, int starting, int prefetching) {
        QueueSnapshot survey =
                new QueueSnapshot(change.transaction, change.now, change.site().hostId());
        boolean probed = survey.anyWatched() && change.engine.probeIsDue();
        catchUp(survey, probed);
        if (starting == 0 && prefetching == 0) {
            return List.of();
        }
        List<TaskRow> picked = new TaskSelector(change, demand, survey).pick(starting, prefetching);
        if (picked.isEmpty() && survey.anyWatched() && !probed && LostRunReclaimer.settleDeaths(change)) {
            picked = new TaskSelector(change, demand, survey).pick(starting, prefetching);
        }
        return open(picked, starting);
    }

    /** Empty if the task cannot be claimed now. What had lapsed is settled all the same, so this does not throw. */
    public Optional<Held> claimTask(long id) {
        QueueSnapshot survey =
                new QueueSnapshot(change.transaction, change.now, change.site().hostId());
        catchUp(survey, survey.anyWatched());
        TaskRow task = change.lock(id);
        boolean claimable = task.statusAt(change.now) == TaskStatus.READY && Admission.allows(change, task);
        return claimable ? Optional.of(open(List.of(task), 1).get(0)) : Optional.empty();
    }

    private void catchUp(QueueSnapshot survey, boolean probe) {
        change.engine.clockWatch().catchUp(change);
        if (survey.anyLapsed()) {
            LostRunReclaimer.settleLeases(change, spared);
        }
        if (probe) {
            LostRunReclaimer.settleDeaths(change);
        }
        if (survey.anyDue()) {
            LostRunReclaimer.readyDueTasks(change);
        }
    }

    private List<Held> open(List<TaskRow> tasks, int starting) {
        if (tasks.isEmpty()) {
            return List.of();
        }
        long[] ids = change.transaction.dialect().nextIds(Dialect.IdKind.RUN, tasks.size());
        List<RunRow> runs = new ArrayList<>(tasks.size());
        List<Held> held = new ArrayList<>(tasks.size());
        // Not the transaction's start: it may have waited for a lock since, or for the run before this one to end.
        long now = change.transaction.now();
        for (TaskRow task : tasks) {
            Claimant claimant = claimants.get(Math.min(runs.size(), claimants.size() - 1));
            ProcessIdentity process = claimant.process();
            RunRow run = newRun(ids[runs.size()], task, claimant, now);
            run.prefetched = runs.size() >= starting;
            if (claimant.dispatcher()) {
                run.claimer = Objects.requireNonNull(process).encode();
                task.workspaceHost = task.definition.workspace == null ? null : run.hostId;
            } else if (process != null) {
                run.process = process.encode();
                run.pid = process.pid();
            }
            change.move(task, TaskStatus.RUNNING, "claimed", run.id, Map.of("worker", claimant.worker()));
            runs.add(run);
            held.add(new Held(task, run));
        }
        change.runs.insert(runs);
        return held;
    }

    private RunRow newRun(long id, TaskRow task, Claimant claimant, long now) {
        LaneRow lane = change.lane(task.lane());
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
        run.host = change.engine.hostName();
        run.hostId = change.site().hostId();
        return run;
    }
}
