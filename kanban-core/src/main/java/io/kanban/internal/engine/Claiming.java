package io.kanban.internal.engine;

import io.kanban.Claim;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.rules.Settings;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Survey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Opens runs. */
final class Claiming {
    private final Change change;
    private final List<Claimant> claimants;
    private Set<Long> spared = Set.of();

    /** A task and the run that holds it. */
    record Held(TaskRow task, RunRow run) {}

    Claiming(Change change, Claimant claimant) {
        this(change, List.of(claimant));
    }

    /** The claimants take one task each, in their order, and the last takes the rest. */
    Claiming(Change change, List<Claimant> claimants) {
        this.change = change;
        this.claimants = claimants;
    }

    static List<Claim> views(Scope scope, List<Held> held) {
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
    Claiming sparing(Set<Long> runIds) {
        spared = runIds;
        return this;
    }

    List<Held> claimBest(Demand demand, int starting, int prefetching) {
        Survey survey = new Survey(change.transaction, change.now, change.site().hostId());
        boolean probed = survey.anyWatched() && change.engine.probeIsDue();
        catchUp(survey, probed);
        if (starting == 0 && prefetching == 0) {
            return List.of();
        }
        List<TaskRow> picked = new Picking(change, demand, survey).pick(starting, prefetching);
        if (picked.isEmpty() && survey.anyWatched() && !probed && Lapses.settleDeaths(change)) {
            picked = new Picking(change, demand, survey).pick(starting, prefetching);
        }
        return open(picked, starting);
    }

    /** Empty if the task cannot be claimed now. What had lapsed is settled all the same, so this does not throw. */
    Optional<Held> claimTask(long id) {
        Survey survey = new Survey(change.transaction, change.now, change.site().hostId());
        catchUp(survey, survey.anyWatched());
        TaskRow task = change.lock(id);
        boolean claimable = task.statusAt(change.now) == TaskStatus.READY
                && task.definition.verify == null
                && new Explaining(change).obstacle(task, false).isEmpty();
        return claimable ? Optional.of(open(List.of(task), 1).get(0)) : Optional.empty();
    }

    private void catchUp(Survey survey, boolean probe) {
        change.engine.clockWatch().catchUp(change);
        if (survey.anyLapsed()) {
            Lapses.settleLeases(change, spared);
        }
        if (probe) {
            Lapses.settleDeaths(change);
        }
        if (survey.anyDue()) {
            Lapses.readyDueTasks(change);
        }
    }

    private List<Held> open(List<TaskRow> tasks, int starting) {
        if (tasks.isEmpty()) {
            return List.of();
        }
        long[] ids = change.transaction.dialect().nextIds(change.transaction.sql(), Dialect.IdKind.RUN, tasks.size());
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
        Long timeout = Settings.timeoutMillis(task.definition, lane);
        RunRow run = new RunRow();
        run.id = id;
        run.taskId = task.id;
        run.number = ++task.runCount;
        run.holding = true;
        run.dispatched = claimant.dispatcher();
        run.claimer = claimant.workerId();
        run.startedAt = now;
        run.deadline = timeout == null ? null : now + timeout;
        run.leaseMillis = Settings.leaseMillis(claimant.leaseMillis(), lane);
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
