package io.kanban.internal.engine.flow;

import static io.kanban.internal.rules.Readiness.NEEDING_A_PERSON;

import io.kanban.Progress;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.admission.Reason;
import io.kanban.internal.engine.admission.Reasons;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.StepDao;
import io.kanban.internal.store.flow.SubtaskDao;
import io.kanban.internal.store.flow.WaitDao;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.TaskSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The answers of {@code why} that concern waits, subtasks and progress. */
public final class FlowExplainer {
    /** How many subtasks an answer lists at most. */
    private static final int MOST_LISTED = 100;

    private final ReadContext context;

    public FlowExplainer(ReadContext context) {
        this.context = context;
    }

    /** For a suspended task. If it has several waits, the first gives the reason its name. */
    public Reason suspended(TaskRow task) {
        List<WaitDao.WaitRow> waits = context.transaction.dao(WaitDao.class).pending(task.id, task.runCount);
        if (waits.isEmpty()) {
            return Reason.of("suspended", "is suspended, but has no wait: run `kanban doctor`");
        }
        List<Long> waitingFor = new ArrayList<>();
        StringJoiner message = new StringJoiner("; or ", "is suspended ", "");
        for (WaitDao.WaitRow wait : waits) {
            Long timeoutAt = wait.timeoutAt();
            message.add(describe(wait, waitingFor)
                    + (timeoutAt == null ? "" : ", and times out in " + Reasons.span(timeoutAt - context.now)));
        }
        Long until = Objects.equals(task.readyAt, FlowState.NEVER) ? null : task.readyAt;
        return new Reason(waits.get(0).kind(), message.toString(), List.copyOf(waitingFor), until);
    }

    /** For a task that is done, whose dependants may still be held up by its subtasks. */
    public Reason done(TaskRow task) {
        ParentState state = ParentState.of(task);
        if (state == ParentState.SUCCEEDED) {
            return Reason.of("done", "is done");
        }
        List<TaskRow> subtasks = behind(List.of(task.id), state.broken > 0);
        String lead = state.broken > 0
                ? "is done, but not all of its subtasks succeeded: "
                : "is done, but its subtasks have not all ended: ";
        return new Reason("done", lead + names(subtasks, task.id), ids(subtasks), null);
    }

    /** Where a reason lists parents that are done, it puts in their place the subtasks that they stand for. */
    public Reason throughSubtasks(Reason parents, String lead, boolean broken) {
        List<TaskRow> listed = context.tasks.readOutlines(parents.waitingFor());
        if (listed.stream().noneMatch(parent -> parent.status() == TaskStatus.DONE)) {
            return parents;
        }
        List<TaskRow> causes = behind(parents.waitingFor(), broken);
        return new Reason(parents.code(), lead + names(causes, 0), ids(causes), null);
    }

    public Optional<Progress> progress(TaskRow task) {
        return task.flow.has(FlowState.USED) && task.status() != TaskStatus.DONE
                ? FlowReader.progressOf(context, task.id)
                : Optional.empty();
    }

    /** A sentence about the step that a running or failed task has begun and not stored, and about its progress. */
    public String standing(TaskRow task, Optional<Progress> progress) {
        String step = "";
        if (task.flow.has(FlowState.USED)
                && (task.status() == TaskStatus.RUNNING || task.status() == TaskStatus.FAILED)) {
            step = context.transaction
                    .dao(StepDao.class)
                    .lastUnfinished(task.id, task.runCount)
                    .map(name ->
                            (task.status() == TaskStatus.RUNNING ? ". It has begun step '" : ". It stopped in step '")
                                    + name + "'")
                    .orElse("");
        }
        return step + progress.map(latest -> ". Progress: " + latest).orElse("");
    }

    private String describe(WaitDao.WaitRow wait, List<Long> waitingFor) {
        if (wait.kind().equals(Waits.SIGNAL)) {
            return "until `kanban signal` sends it '" + wait.signal() + "'";
        }
        if (wait.kind().equals(Waits.DELAY)) {
            return new Reasons(context).until(wait.dueAt());
        }
        SubtaskDao subtasks = context.transaction.dao(SubtaskDao.class);
        long open = context.transaction
                .dao(FlowDao.class)
                .counts(wait.taskId())
                .orElse(FlowDao.Counts.NONE)
                .open();
        List<Long> stuck = context.copyOf(TaskSet.subtasksOf(wait.taskId()))
                .map(copy -> copy.page(NEEDING_A_PERSON, 0, MOST_LISTED).stream()
                        .map(OutlineRow::id)
                        .toList())
                .orElseGet(() -> subtasks.needingAPerson(wait.taskId(), MOST_LISTED));
        List<TaskRow> causes = behind(stuck.isEmpty() ? subtasks.open(wait.taskId(), MOST_LISTED) : stuck, false);
        waitingFor.addAll(ids(causes));
        String count = open == 1 ? "until its last subtask ends" : "until " + open + " more of its subtasks end";
        return count + (stuck.isEmpty() ? ": " : ", which needs a person for ") + names(causes, wait.taskId());
    }

    /** These tasks, with each that is done replaced by its subtasks that are unfinished, or that did not succeed. */
    private List<TaskRow> behind(List<Long> ids, boolean broken) {
        SubtaskDao subtasks = context.transaction.dao(SubtaskDao.class);
        Map<Long, TaskRow> found = new TreeMap<>();
        for (List<Long> level = ids; !level.isEmpty(); ) {
            List<Long> next = new ArrayList<>();
            for (TaskRow task : context.tasks.readOutlines(level)) {
                if (task.status() != TaskStatus.DONE) {
                    found.put(task.id, task);
                } else if (next.size() < MOST_LISTED) {
                    next.addAll(
                            broken
                                    ? subtasks.brokenUnawaited(task.id, MOST_LISTED)
                                    : subtasks.openUnawaited(task.id, MOST_LISTED));
                }
            }
            level = next;
        }
        return List.copyOf(found.values());
    }

    /** It names each task's spawner, unless that is the one that goes without saying. */
    private String names(List<TaskRow> tasks, long plainSpawner) {
        List<String> names = tasks.stream()
                .map(task -> task.id + " (" + task.statusAt(context.now)
                        + (task.flow.spawnerId() == null || task.flow.spawnerId() == plainSpawner
                                ? ""
                                : ", a subtask of " + task.flow.spawnerId())
                        + ")")
                .toList();
        // The list may have been cut, and then its length is not the number that there are.
        return names.size() < MOST_LISTED
                ? Reasons.tasks(names)
                : Reasons.tasks(names.subList(0, 5)) + " and many more";
    }

    private static List<Long> ids(List<TaskRow> tasks) {
        return tasks.stream().map(task -> task.id).toList();
    }
}
