package io.kanban.internal.engine.claims;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ClockStepRepair;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.Waits;
import io.kanban.internal.engine.runs.EarlierResults;
import io.kanban.internal.engine.runs.RunFinisher;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.rules.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records what a claimer reports, such as a completion or a heartbeat, after checking that the claimer may report it.
 */
public final class OutcomeRecorder {
    private final WriteContext write;
    private final Map<Long, TaskRow> tasks;
    private final Map<Long, RunRow> runs;
    private final List<NewTask> successors = new ArrayList<>();

    public OutcomeRecorder(WriteContext write, Collection<Long> taskIds) {
        this.write = write;
        tasks = ReadContext.byId(write.tasks.lock(taskIds));
        runs = write.runs.holdingOf(tasks.keySet());
    }

    /** Records all of the reports or none, and returns their tasks. */
    public static List<TaskRow> recordAll(WriteContext write, List<ClaimReport> reports) {
        OutcomeRecorder reporting = of(write, reports);
        List<TaskRow> tasks = new ArrayList<>(reports.size());
        for (ClaimReport report : reports) {
            tasks.add(reporting.record(report));
        }
        reporting.finish();
        return tasks;
    }

    /**
     * Records a library worker's reports whose claims still hold, and frees their tasks.
     *
     * @param living the runs whose handlers have not returned, which go on holding their tasks
     */
    public static void recordCurrent(WriteContext write, List<ClaimReport> reports, Set<Long> living) {
        OutcomeRecorder reporting = of(write, reports);
        for (ClaimReport report : reports) {
            RunRow run = reporting.runs.get(report.claim().taskId());
            if (run == null
                    || !run.holding
                    || !Tokens.same(run.token, report.claim().token().orElse(""))) {
                continue;
            }
            run.holding = living.contains(run.id);
            if (run.isOpen()) {
                reporting.record(report);
            } else if (!run.holding) {
                write.save(run);
                write.event(run.taskId, run.id, "freed", Map.of());
            }
        }
        reporting.finish();
    }

    /** The open run that this token belongs to. */
    @Nullable
    RunRow currentRun(ClaimRef claim) {
        return Tokens.openRun(runs.get(claim.taskId()), claim).orElse(null);
    }

    public RunRow heartbeat(ClaimRef claim, @Nullable Duration lease, @Nullable String note) {
        TaskRow task = task(claim);
        RunRow run = authorisedRun(task, claim);
        if (run == null) {
            throw WriteContext.wrongStatus(task, write.now, "not running", null);
        }
        ClockStepRepair.follow(write, run);
        // A supervisor renews its runs at a pace that suits the lease which it knows.
        if (lease != null && !run.isSupervised()) {
            run.leaseMillis = lease.toMillis();
        }
        run.renew(write.transaction.now()); // Not the start of this write, which may have waited for the task's lock.
        write.save(run);
        if (note != null || claim.isForced()) {
            Map<String, Object> details = new HashMap<>(claim.isForced() ? Map.of("forced", true) : Map.of());
            details.put("note", Objects.requireNonNullElse(note, ""));
            write.event(task.id, run.id, "heartbeat", details);
        }
        return run;
    }

    private static OutcomeRecorder of(WriteContext write, List<ClaimReport> reports) {
        List<Long> ids = new ArrayList<>(reports.size());
        for (ClaimReport report : reports) {
            ids.add(report.claim().taskId());
        }
        return new OutcomeRecorder(write, ids);
    }

    private TaskRow record(ClaimReport report) {
        ClaimRef claim = report.claim();
        TaskRow task = task(claim);
        boolean completion = report.ending().outcome() == RunOutcome.COMPLETED;
        if (completion && repeatsCompletion(task, claim)) {
            return task;
        }
        RunRow run = authorisedRun(task, claim);
        if (run == null) {
            requireMovableCard(task, report);
        }
        Map<String, Object> details = new HashMap<>();
        if (completion) {
            requireAcceptedAtOnce(task, report);
            if (task.status() == TaskStatus.REVIEW) {
                details = EarlierResults.keep(write, task);
            }
            task.result = report.result();
            successors.addAll(report.successors());
        }
        if (run == null) {
            String question = report.ending().error();
            if (question != null) {
                // No run keeps it, and the answer will make no sense without it.
                write.comment(task.id, question);
            }
            RunFinisher.conclude(write, task, null, report.ending(), write.now, claim.isForced(), details);
        } else if (completion && isFinishedByDispatcher(task) && !claim.isForced()) {
            awaitVerification(task, run);
        } else if (report.ending().outcome() == RunOutcome.SUSPENDED) {
            Waits.suspend(write, task, run);
        } else {
            RunFinisher.settle(write, task, run, report.ending(), write.now, claim.isForced());
        }
        return task;
    }

    private void finish() {
        write.flush();
        if (!successors.isEmpty()) {
            TaskCreator.create(write, successors);
        }
    }

    private TaskRow task(ClaimRef claim) {
        TaskRow task = tasks.get(claim.taskId());
        if (task == null) {
            throw ReadContext.noSuchTask(claim.taskId());
        }
        return task;
    }

    /** The open run, if the claim may act on it; null if no token was given and the task is not running. */
    private @Nullable RunRow authorisedRun(TaskRow task, ClaimRef claim) {
        if (claim.token().isPresent()) {
            RunRow run = currentRun(claim);
            if (run == null) {
                throw WriteContext.claimLost(task, write.now);
            }
            return run;
        }
        if (task.status() == TaskStatus.RUNNING && !claim.isForced()) {
            throw new ConflictException(
                    "token_required",
                    "task " + task.id + " is running, so this needs the token of its claim",
                    "Give --token or set KANBAN_TOKEN. An operator can add --force.");
        }
        return task.status() == TaskStatus.RUNNING ? runs.get(task.id) : null;
    }

    private boolean repeatsCompletion(TaskRow task, ClaimRef claim) {
        RunRow current = currentRun(claim);
        if (current != null) {
            return current.reported;
        }
        if (claim.token().isEmpty() || (task.status() != TaskStatus.DONE && task.status() != TaskStatus.REVIEW)) {
            return false;
        }
        RunRow last = runs.containsKey(task.id)
                ? runs.get(task.id)
                : write.runs.numbered(task.id, task.runCount).orElse(null);
        return last != null
                && RunOutcome.COMPLETED.text().equals(last.outcome)
                && Tokens.same(last.token, claim.token().orElse(""));
    }

    private void requireMovableCard(TaskRow task, ClaimReport report) {
        TaskStatus status = task.statusAt(write.now);
        RunOutcome outcome = report.ending().outcome();
        if (outcome == RunOutcome.BLOCKED) {
            if (status != TaskStatus.TODO && status != TaskStatus.READY) {
                throw WriteContext.wrongStatus(
                        task, write.now, "and only a todo, ready or running task can be blocked", null);
            }
        } else if (outcome != RunOutcome.COMPLETED) {
            throw WriteContext.wrongStatus(
                    task, write.now, "not running", status.isFinal() ? null : "To stop it, use cancel.");
        } else if (status.isFinal()) {
            throw WriteContext.wrongStatus(task, write.now, "so it cannot be completed", null);
        } else if (!report.claim().isForced()) {
            if (status != TaskStatus.READY && status != TaskStatus.BLOCKED) {
                String hint = status == TaskStatus.REVIEW ? "Use approve." : "An operator can add --force.";
                throw WriteContext.wrongStatus(
                        task, write.now, "and only a ready or blocked task can be completed without a claim", hint);
            }
            if (!Readiness.parentsAllow(task)) {
                throw WriteContext.wrongStatus(
                        task,
                        write.now,
                        task.brokenParents > 0
                                ? "and a parent that it needs did not succeed"
                                : "and its parents are open",
                        "`kanban show " + task.id + "` lists them. An operator can add --force.");
            }
            if (write.hasCommand(task) || task.definition.verify != null) {
                throw new ConflictException(
                        "has_command",
                        "task " + task.id + " has a command, which has to run",
                        "An operator can add --force.");
            }
        }
    }

    /** Successors would otherwise start before the verdict, and be created again after each rework. */
    private void requireAcceptedAtOnce(TaskRow task, ClaimReport report) {
        boolean verified = isFinishedByDispatcher(task);
        if ((verified || EffectiveSettings.review(task.definition, write.lane(task.lane())))
                && !report.claim().isForced()
                && !report.successors().isEmpty()) {
            throw new ConflictException(
                    verified ? "unverified" : "unreviewed",
                    "task " + task.id + " is still to be " + (verified ? "verified" : "reviewed")
                            + ", so its completion cannot create tasks",
                    "Create them first, with this task as their parent.");
        }
    }

    private boolean isFinishedByDispatcher(TaskRow task) {
        return EffectiveSettings.isFinishedByDispatcher(task.definition, write.lane(task.lane()));
    }

    private void awaitVerification(TaskRow task, RunRow run) {
        run.reported = true;
        write.save(run);
        write.save(task);
        write.event(task.id, run.id, "reported", Map.of());
    }
}
