package io.kanban.internal.engine.tasks;

import io.kanban.ConflictException;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.dao.DefinitionWriter;
import io.kanban.internal.store.dao.EdgeDao;
import io.kanban.internal.store.fast.KeyTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Edits a task by writing only the fields that the caller changed, so that others' edits of other fields survive. */
public final class TaskEditor {
    private final Definition before;
    private final Definition after;

    /** Another edit has changed one of the same fields since this one read the task. Nothing was written. */
    public static final class Overtaken extends KanbanException {
        private static final long serialVersionUID = 1L;

        Overtaken() {
            super("overtaken", "the task was edited meanwhile", null, null);
        }
    }

    public TaskEditor(NewTask before, NewTask after) {
        this.before = Definition.of(before);
        this.after = Definition.of(after);
    }

    public static void requireVersion(long id, long actual, @Nullable Long expected) {
        if (expected != null && expected != actual) {
            throw new ConflictException(
                    "stale_version",
                    "task " + id + " is at version " + actual + ", not " + expected,
                    "Read it again, and repeat the change if it still makes sense.");
        }
    }

    /** Whether a task in this status can take the edit. It lets an edit of many pass over those that cannot. */
    public boolean suits(TaskStatus status) {
        boolean gainsParent = !before.parents.entrySet().containsAll(after.parents.entrySet());
        boolean started = status == TaskStatus.RUNNING || status == TaskStatus.REVIEW || status == TaskStatus.DONE;
        return !(gainsParent && started)
                && !(after.triage && !before.triage && !canGoToTriage(status))
                && (status != TaskStatus.RUNNING || editableWhileRunning(DefinitionField.differing(before, after)));
    }

    private static boolean editableWhileRunning(List<DefinitionField> fields) {
        return fields.stream().allMatch(field -> field.has(DefinitionField.Trait.EDITABLE_WHILE_RUNNING));
    }

    private static boolean canGoToTriage(TaskStatus status) {
        return status == TaskStatus.TODO || status == TaskStatus.READY || status == TaskStatus.TRIAGE;
    }

    public void apply(WriteContext write, long id, @Nullable Long expectedVersion) {
        TaskRow task = write.lock(id);
        requireVersion(id, task.version, expectedVersion);
        ReferenceResolver references = new ReferenceResolver(write.tasks, List.of(after), new CreatedIds());
        Definition wanted = after.copy();
        if (!Objects.equals(before.key, after.key)) {
            wanted.key = TaskCreator.storedKey(after);
        }
        if (!Objects.equals(before.workspace, after.workspace)) {
            references.workspaceOf(after, id, "").ifPresent(workspace -> wanted.workspace = workspace);
        }
        List<DefinitionField> fields = DefinitionField.differing(before, wanted);
        if (!Collections.disjoint(fields, DefinitionField.differing(before, task.definition))) {
            throw new Overtaken();
        }
        // Naming the workspace again is the way to free a task from a host that is gone.
        if (after.workspaceNamed
                && task.workspaceHost != null
                && write.boardLocation().spansHosts()) {
            fields = Stream.concat(fields.stream(), Stream.of(DefinitionField.WORKSPACE))
                    .distinct()
                    .toList();
        }
        if (!fields.isEmpty() || before.triage != after.triage) {
            editFields(write, task, wanted, fields);
            write.flush();
        }
        Map<Long, Boolean> oldParents = references.parentsOf(before, "");
        Map<Long, Boolean> newParents = references.parentsOf(after, "");
        // A parent that the edit names by its key outranks the same one, carried over by its id.
        Definition named = after.copy();
        named.parents.entrySet().removeAll(before.parents.entrySet());
        newParents.putAll(references.parentsOf(named, ""));
        for (long parent : oldParents.keySet()) {
            if (!newParents.containsKey(parent)
                    && write.transaction.dao(EdgeDao.class).between(parent, id).isPresent()) {
                DependencyEditor.unlink(write, parent, id);
            }
        }
        newParents.forEach((parent, mustSucceed) -> {
            if (!mustSucceed.equals(oldParents.get(parent))) {
                DependencyEditor.link(write, parent, id, mustSucceed);
            }
        });
    }

    private void editFields(WriteContext write, TaskRow task, Definition wanted, List<DefinitionField> fields) {
        List<String> names = fields.stream().map(DefinitionField::toString).toList();
        if (task.status() == TaskStatus.RUNNING && !editableWhileRunning(fields)) {
            throw WriteContext.wrongStatus(
                    task,
                    write.now,
                    "so only its title, body, labels and priority can change",
                    "Wait for the run to end, or cancel it.");
        }
        String key = wanted.key;
        if (fields.contains(DefinitionField.KEY) && key != null) {
            Long owner = write.tasks.idsOfKeys(List.of(key)).get(key);
            if (owner != null && owner != task.id) {
                throw new ConflictException("key_taken", "key '" + key + "' belongs to task " + owner, null);
            }
        }
        TaskCreator.requireColumns(write, wanted);
        write.count(task, -1);
        fields.forEach(field -> field.put(task.definition, field.get(wanted)));
        write.count(task, 1);
        if (fields.contains(DefinitionField.VERIFY)
                || fields.contains(DefinitionField.COMMAND)
                || fields.contains(DefinitionField.LANE)) {
            TaskCreator.requireCommandToVerify(write, task, "");
        }
        if (fields.contains(DefinitionField.WORKSPACE)) {
            QueuedMerges.withdraw(write, task);
            task.workspaceHost = null;
        }
        write.move(task, statusAfterEdit(write, task), "edited", null, Map.of("fields", String.join(",", names)));
        if (fields.contains(DefinitionField.KEY)) {
            KeyTable keys = new KeyTable(write.transaction);
            keys.free(List.of(task.id));
            keys.reserve(List.of(task));
        }
        DefinitionWriter.update(write.transaction, task);
    }

    private TaskStatus statusAfterEdit(WriteContext write, TaskRow task) {
        TaskStatus status = task.status();
        boolean waiting = status == TaskStatus.TODO || status == TaskStatus.READY;
        if (after.triage && !before.triage) {
            if (!canGoToTriage(status)) {
                throw WriteContext.wrongStatus(
                        task, write.now, "and only a todo or ready task can go back to triage", null);
            }
            return TaskStatus.TRIAGE;
        }
        boolean promoted = before.triage && !after.triage && status == TaskStatus.TRIAGE;
        return waiting || promoted ? Readiness.derive(task, write.now) : status;
    }
}
