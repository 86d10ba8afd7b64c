package io.kanban.internal.engine.query;

import io.kanban.DispatcherInfo;
import io.kanban.Explanation;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.admission.HostAffinity;
import io.kanban.internal.engine.admission.LingeringRuns;
import io.kanban.internal.engine.admission.Slots;
import io.kanban.internal.engine.context.HoldCache;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ClockSteps;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives the reason why a task is where it is. */
public final class StatusExplainer {
    private static final int MOST_NAMED = 10;

    private final ReadContext scope;

    record Reason(
            String code,
            String message,
            List<Long> waitingFor,
            @Nullable Long until) {
        static Reason of(String code, String message) {
            return new Reason(code, message, List.of(), null);
        }
    }

    public StatusExplainer(ReadContext scope) {
        this.scope = scope;
    }

    public Explanation explain(long id) {
        TaskRow task = scope.task(id);
        ClockSteps.followPause(task, scope.now);
        Reason reason = reason(task);
        return new View(
                scope.view(task),
                reason.code(),
                "It " + reason.message() + lingering(task, reason),
                reason.waitingFor(),
                TaskView.instant(reason.until()));
    }

    /** What keeps a ready task from a claimer: from any, or also from a dispatcher alone. */
    public Optional<Reason> obstacle(TaskRow task, boolean forDispatcher) {
        if (!Readiness.parentsAllow(task)) {
            return Optional.of(parents(
                    task,
                    "parents",
                    "is stored as ready, which `kanban doctor` reports, but waits for ",
                    (edge, parent) -> !parent.isFinal() || Readiness.breaks(parent, edge.mustSucceed()) > 0));
        }
        LaneRow lane = scope.lane(task.lane());
        Slots slots = new Slots(scope);
        HoldCache.Hold hold = new LingeringRuns(scope, forDispatcher).holdOn(task);
        if (hold != null) {
            long owner = hold.owner();
            String whose = owner == task.id ? "its last attempt" : "task " + owner;
            RunRow run = scope.runs.holdingOf(List.of(owner)).get(owner);
            return Optional.of(new Reason(
                    "processes_remain",
                    run != null && run.handlerLingers()
                            ? "waits until the handler of " + whose + " has returned"
                            : "waits until a dispatcher has seen the processes of " + whose + " end",
                    List.of(owner),
                    null));
        }
        if (lane.paused) {
            return Optional.of(Reason.of("lane_paused", "is ready, but lane " + lane.name + " is paused"));
        }
        if (lane.coolsAt(scope.now)) {
            String message =
                    "is ready, but lane " + lane.name + " cools down after an exit 75, " + until(lane.coolingUntil);
            return Optional.of(new Reason("lane_cooling", message, List.of(), lane.coolingUntil));
        }
        if (slots.freeIn(lane) <= 0) {
            return Optional.of(full(
                    "lane_full",
                    "is ready, but lane " + lane.name + " is at its limit of " + lane.limit,
                    run -> run.lane.equals(lane.name)));
        }
        return Optional.ofNullable(slots.fullResource(task))
                .map(name -> full(
                        "resource_full",
                        "is ready, but resource " + name + " is at its limit of " + slots.limitOf(name),
                        run -> run.resources.contains(name)));
    }

    private Reason reason(TaskRow task) {
        TaskStatus status = task.statusAt(scope.now);
        String error = task.lastError == null ? "" : ": " + task.lastError;
        return switch (status) {
            case TRIAGE -> Reason.of("triage", "is in triage, and runs only once it is promoted");
            case TODO -> waiting(task);
            case READY -> obstacle(task, scope.hasCommand(task)).orElseGet(() -> unclaimed(task));
            case RUNNING -> running(task);
            case REVIEW -> Reason.of("review", "awaits a verdict: approve it, or request changes");
            case BLOCKED -> Reason.of("blocked", "is blocked" + error);
            case DONE -> Reason.of("done", "is done");
            case FAILED ->
                Reason.of(
                        "failed",
                        "failed after " + task.attempts + (task.attempts == 1 ? " attempt" : " attempts") + error);
            case SKIPPED ->
                task.brokenParents == 0
                        ? Reason.of("skipped", "was skipped")
                        : parents(
                                task,
                                "skipped",
                                "was skipped, because it needs ",
                                (edge, parent) -> Readiness.breaks(parent, edge.mustSucceed()) > 0);
            case CANCELLED -> Reason.of("cancelled", "was cancelled");
        };
    }

    /** A worker that has reported keeps its slots until it ends. */
    private String lingering(TaskRow task, Reason reason) {
        RunRow run = scope.runs.holdingOf(List.of(task.id)).get(task.id);
        if (run == null || run.isOpen() || reason.code().equals("processes_remain")) {
            return "";
        }
        if (run.handlerLingers()) {
            return ". Its handler in " + run.worker + " on " + run.host + " has not returned yet";
        }
        return ". No dispatcher has seen its worker" + (run.pid == null ? "" : " (pid " + run.pid + ")") + " end yet"
                + (run.overruled || !task.status().isFinal() ? "" : "; `kanban cancel " + task.id + "` ends it");
    }

    private Reason awaitingWorker() {
        List<Long> lingering = scope.runs.lingering().stream()
                .filter(run -> run.dispatched)
                .map(run -> run.taskId)
                .sorted()
                .toList();
        String taken = lingering.isEmpty()
                ? ""
                : "; the processes of "
                        + tasks(lingering.stream().map(String::valueOf).toList()) + " still take some";
        return new Reason(
                "awaiting_dispatcher",
                "is ready, and waits for one of the dispatcher's workers" + taken,
                lingering,
                null);
    }

    private Reason waiting(TaskRow task) {
        if (task.openParents > 0) {
            return parents(task, "parents", "waits for ", (edge, parent) -> !parent.isFinal());
        }
        if (task.retryAt == null || !task.retryAt.equals(task.readyAt)) {
            return new Reason(
                    "start_time", "waits for its start time, " + until(task.readyAt), List.of(), task.readyAt);
        }
        String message = task.freeReturns > 0
                ? "was deferred " + until(task.readyAt)
                : "backs off " + until(task.readyAt) + ", after: " + task.lastError;
        return new Reason("backoff", message, List.of(), task.readyAt);
    }

    private Reason parents(TaskRow task, String code, String lead, BiPredicate<Edge, TaskStatus> matters) {
        List<Edge> edges = scope.edges.toChildren(List.of(task.id));
        Map<Long, TaskRow> parents = ReadContext.byId(
                scope.tasks.readOutlines(edges.stream().map(Edge::parent).toList()));
        List<Long> ids = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Edge edge : edges) {
            TaskStatus status =
                    Objects.requireNonNull(parents.get(edge.parent())).statusAt(scope.now);
            if (matters.test(edge, status)) {
                ids.add(edge.parent());
                names.add(edge.parent() + " (" + status + ")");
            }
        }
        return new Reason(code, lead + tasks(names), List.copyOf(ids), null);
    }

    private Reason unclaimed(TaskRow task) {
        if (!scope.hasCommand(task)) {
            return task.definition.verify != null
                    ? Reason.of(
                            "no_command",
                            "has verify but no command, so nothing can take it: give it or its lane a command")
                    : Reason.of(
                            "awaiting_claim",
                            "is ready; it has no command, so it waits for a claim or a library worker");
        }
        if (HostAffinity.belongsElsewhere(scope, task)) {
            String host = scope.runs
                    .numbered(task.id, task.runCount)
                    .map(run -> "host " + run.host)
                    .orElse("its base task's host");
            return Reason.of(
                    "other_host",
                    "is ready, and waits for the dispatcher on " + host
                            + ", which holds its workspace. If that host is gone, `kanban edit " + task.id
                            + " --workspace KIND` starts afresh elsewhere");
        }
        List<DispatcherInfo> takers = StatsReader.dispatchers(scope).stream()
                .filter(one -> one.lanes().isEmpty() || one.lanes().contains(task.lane()))
                .filter(one -> one.batch().isEmpty() || one.batch().get().equals(task.definition.batch))
                .toList();
        if (takers.isEmpty()) {
            return Reason.of("no_dispatcher", "is ready, but no dispatcher takes it: start `kanban dispatch`");
        }
        boolean anyHealthy = takers.stream().anyMatch(one -> one.problem().isEmpty());
        return anyHealthy
                ? awaitingWorker()
                : Reason.of(
                        "no_dispatcher",
                        "is ready, but its dispatcher is unhealthy: "
                                + takers.get(0).problem().orElse(""));
    }

    private Reason running(TaskRow task) {
        RunRow run = scope.runs.holdingOf(List.of(task.id)).get(task.id);
        if (run == null) {
            return Reason.of("running", "is marked as running but has no open run: run `kanban doctor`");
        }
        String who = "run " + run.number + " by " + run.worker + " on " + run.host
                + (run.pid == null ? "" : ", pid " + run.pid);
        if (run.reported) {
            return Reason.of("verifying", "has reported success, and awaits its verification (" + who + ")");
        }
        String message = "has been running for " + span(scope.now - run.startedAt) + " (" + who + ")";
        if (run.dispatched && run.hostId.equals(scope.site().hostId())) {
            boolean watched = !StatsReader.dispatchers(scope).isEmpty();
            return Reason.of("running", watched ? message : message + ", and no dispatcher is up to record its end");
        }
        if (run.process != null && run.hostId.equals(scope.site().hostId()) && LostRunReclaimer.isDead(run.process)) {
            return Reason.of("process_died", "has lost its process (" + who + "), which the next claim settles");
        }
        return run.leaseExpiresAt <= scope.now
                ? Reason.of("lease_lapsed", "has a lapsed lease (" + who + "), which the next claim settles")
                : new Reason(
                        "running",
                        message + ", with a lease " + until(run.leaseExpiresAt),
                        List.of(),
                        run.leaseExpiresAt);
    }

    private Reason full(String code, String message, Predicate<RunRow> uses) {
        List<Long> holders = scope.runs.holding().stream()
                .filter(uses)
                .map(run -> run.taskId)
                .sorted()
                .toList();
        String by = holders.isEmpty()
                ? ""
                : ", taken by " + tasks(holders.stream().map(String::valueOf).toList());
        return new Reason(code, message + by, holders, null);
    }

    private String until(@Nullable Long time) {
        return time == null ? "for an unknown time" : "for another " + span(time - scope.now);
    }

    private static String span(long millis) {
        return Durations.roughly(Duration.ofMillis(Math.max(0, millis)));
    }

    private static String tasks(List<String> names) {
        String more = names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "";
        return (names.size() == 1 ? "task " : "tasks ")
                + String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
                + more;
    }

    private record View(Task task, String reason, String message, List<Long> waitingFor, Optional<Instant> until)
            implements Explanation {}
}
