package io.kanban.internal.engine.query;

import io.kanban.DispatcherInfo;
import io.kanban.Explanation;
import io.kanban.Progress;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.engine.admission.Admission;
import io.kanban.internal.engine.admission.Reason;
import io.kanban.internal.engine.admission.Reasons;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.engine.flow.FlowExplainer;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.engine.workers.WorkerList;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ClockSteps;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Gives the reason why a task is where it is. */
public final class StatusExplainer {
    private final ReadContext context;
    private final Reasons reasons;
    private final FlowExplainer flows;

    public StatusExplainer(ReadContext context) {
        this.context = context;
        reasons = new Reasons(context);
        flows = new FlowExplainer(context);
    }

    public Explanation explain(long id) {
        TaskRow task = context.task(id);
        ClockSteps.followPause(task, context.now);
        Reason reason = reason(task);
        Optional<Progress> progress = flows.progress(task);
        return new View(
                context.view(task),
                reason.code(),
                "It " + reason.message() + flows.standing(task, progress) + lingering(task, reason) + merge(task),
                reason.waitingFor(),
                TaskView.instant(reason.until()),
                progress);
    }

    private Reason reason(TaskRow task) {
        TaskStatus status = task.statusAt(context.now);
        String error = task.lastError == null ? "" : ": " + task.lastError;
        return switch (status) {
            case TRIAGE -> Reason.of("triage", "is in triage, and runs only once it is promoted");
            case TODO -> waiting(task);
            case READY -> Admission.whyNot(context, task).orElseGet(() -> unclaimed(task));
            case RUNNING -> running(task);
            case REVIEW -> Reason.of("review", "awaits a verdict: approve it, or request changes");
            case BLOCKED -> Reason.of("blocked", "is blocked" + error);
            case DONE -> flows.done(task);
            case FAILED ->
                Reason.of(
                        "failed",
                        "failed after " + task.attempts + (task.attempts == 1 ? " attempt" : " attempts") + error);
            case SKIPPED -> task.brokenParents == 0 ? Reason.of("skipped", "was skipped") : skipped(task);
            case CANCELLED -> Reason.of("cancelled", "was cancelled");
        };
    }

    private String merge(TaskRow task) {
        return QueuedMerges.of(context, task)
                .filter(merge -> task.status() != TaskStatus.RUNNING)
                .map(merge -> (task.status() == TaskStatus.BLOCKED
                                ? " Then `kanban unblock " + task.id + "` runs the merge"
                                : ". Its next run is the approved merge")
                        + " into " + merge.target())
                .orElse("");
    }

    /** A worker that has reported keeps its slots until it ends. */
    private String lingering(TaskRow task, Reason reason) {
        RunRow run = context.runs.holdingOf(List.of(task.id)).get(task.id);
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
        List<Long> lingering = context.runs.lingering().stream()
                .filter(run -> run.dispatched)
                .map(run -> run.taskId)
                .sorted()
                .toList();
        String taken = lingering.isEmpty() ? "" : "; the processes of " + Reasons.tasks(lingering) + " still take some";
        return new Reason(
                "awaiting_dispatcher",
                "is ready, and waits for one of the dispatcher's workers" + taken,
                lingering,
                null);
    }

    private Reason skipped(TaskRow task) {
        String lead = "was skipped, because it needs ";
        return flows.throughSubtasks(reasons.parentsInTheWay(task, "skipped", lead, true), lead, true);
    }

    private Reason waiting(TaskRow task) {
        if (task.openParents > 0) {
            String lead = "waits for ";
            return flows.throughSubtasks(reasons.parentsInTheWay(task, "parents", lead, false), lead, false);
        }
        if (task.flow.has(FlowState.SUSPENDED) && Objects.equals(task.flow.wakeAt(), task.readyAt)) {
            return flows.suspended(task);
        }
        if (Objects.equals(task.definition.notBefore, FiringName.QUEUED)) {
            return Reason.of(
                    "schedule_queue",
                    "is queued: its schedule runs one firing at a time, oldest first, and a dispatcher or a worker"
                            + " starts each in its turn. `kanban edit " + task.id
                            + " --unset not_before` starts it now");
        }
        if (task.retryAt == null || !task.retryAt.equals(task.readyAt)) {
            return new Reason(
                    "start_time", "waits for its start time, " + reasons.until(task.readyAt), List.of(), task.readyAt);
        }
        String message = task.freeReturns > 0
                ? "was deferred " + reasons.until(task.readyAt)
                : "backs off " + reasons.until(task.readyAt) + ", after: " + task.lastError;
        return new Reason("backoff", message, List.of(), task.readyAt);
    }

    /** The task meets every start condition, so it only waits for somebody to take it. */
    private Reason unclaimed(TaskRow task) {
        if (DeliveryNames.isHookLane(task.lane())) {
            return DeliveryReasons.unclaimed(context, task);
        }
        String type = task.definition.type;
        if (type != null && !context.hasCommand(task)) {
            boolean served = WorkerList.read(context).stream()
                    .anyMatch(one -> one.types().contains(type)
                            && (one.lanes().isEmpty() || one.lanes().contains(task.lane())));
            return Reason.of(
                    "awaiting_claim",
                    "is ready, " + (served ? "and" : "but no running library worker handles it, so it")
                            + " waits for a worker or a claim that takes type " + type);
        }
        if (!context.hasCommand(task)) {
            return Reason.of(
                    "awaiting_claim", "is ready; it has no command, so it waits for a claim or a library worker");
        }
        List<DispatcherInfo> takers = StatsReader.dispatchers(context).stream()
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
        RunRow run = context.runs.holdingOf(List.of(task.id)).get(task.id);
        if (run == null) {
            return Reason.of("running", "is marked as running but has no open run: run `kanban doctor`");
        }
        String who = "run " + run.number + " by " + run.worker + " on " + run.host
                + (run.pid == null ? "" : ", pid " + run.pid);
        if (run.reported) {
            return Reason.of("verifying", "has reported success, and awaits its verification (" + who + ")");
        }
        String message = "has been running for " + Reasons.span(context.now - run.startedAt) + " (" + who + ")";
        Optional<MergeRow> merge = QueuedMerges.of(context, task);
        if (merge.isPresent()) {
            boolean watched = !StatsReader.dispatchers(context).isEmpty();
            return Reason.of(
                    "merging",
                    "is being merged into " + merge.get().target() + " (" + who + ")"
                            + (watched ? "" : ", and no dispatcher is up to carry on"));
        }
        if (run.dispatched && run.hostId.equals(context.boardLocation().hostId())) {
            boolean watched = !StatsReader.dispatchers(context).isEmpty();
            return Reason.of("running", watched ? message : message + ", and no dispatcher is up to record its end");
        }
        if (run.process != null
                && run.hostId.equals(context.boardLocation().hostId())
                && LostRunReclaimer.isDead(run.process)) {
            return Reason.of("process_died", "has lost its process (" + who + "), which the next claim settles");
        }
        Optional<String> silence = Optional.ofNullable(run.claimer).flatMap(id -> WorkerList.problemOf(context, id));
        if (silence.isPresent() && run.leaseExpiresAt > context.now) {
            return Reason.of(
                    "worker_silent",
                    message + ", but its worker has given " + silence.get()
                            + "; any other worker or dispatcher frees the task within a minute");
        }
        return run.leaseExpiresAt <= context.now
                ? Reason.of("lease_lapsed", "has a lapsed lease (" + who + "), which the next claim settles")
                : new Reason(
                        "running",
                        message + ", with a lease " + reasons.until(run.leaseExpiresAt),
                        List.of(),
                        run.leaseExpiresAt);
    }

    private record View(
            Task task,
            String reason,
            String message,
            List<Long> waitingFor,
            Optional<Instant> until,
            Optional<Progress> progress)
            implements Explanation {}
}
