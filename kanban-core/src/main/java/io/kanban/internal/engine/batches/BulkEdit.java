package io.kanban.internal.engine.batches;

import io.kanban.BulkChange;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.tasks.TaskEditor;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Edits all of a query's matches. */
public final class BulkEdit {
    private final Engine engine;
    private final BulkChanger changer;
    private final Consumer<NewTask.Builder> change;

    private record GroupOutcome(List<Long> edited, int refused) {}

    private BulkEdit(Engine engine, TaskQuery query, Consumer<NewTask.Builder> change) {
        this.engine = engine;
        this.changer = new BulkChanger(engine, query, task -> true);
        this.change = change;
    }

    public static BulkChange edit(Engine engine, TaskQuery query, Consumer<NewTask.Builder> change) {
        BulkEdit edit = new BulkEdit(engine, query, change);
        edit.changer.changeMatches(false, edit::editGroup);
        return edit.changer.result();
    }

    private void editGroup(List<Long> ids) {
        while (true) {
            try {
                GroupOutcome outcome = editOnce(ids);
                changer.noteChanged(outcome.edited().stream().mapToLong(Long::longValue));
                changer.noteRefused(outcome.refused());
                return;
            } catch (TaskEditor.Overtaken again) {
                // The caller's code must see the other's change, as in an edit of one task.
            }
        }
    }

    private GroupOutcome editOnce(List<Long> ids) {
        // The caller's code runs before the write lock is taken.
        Map<Long, TaskEditor> editors = new HashMap<>();
        engine.read(context -> context.views(context.tasks.read(ids)))
                .forEach(task -> editors.put(task.id(), editorOf(task)));
        return changer.write(ids, (write, tasks) -> {
            List<Long> edited = new ArrayList<>();
            for (TaskRow task : tasks) {
                TaskEditor editor = editors.get(task.id);
                if (editor != null && editor.suits(task.status())) {
                    editor.apply(write, task.id, null);
                    edited.add(task.id);
                }
            }
            return new GroupOutcome(edited, tasks.size() - edited.size());
        });
    }

    private TaskEditor editorOf(Task task) {
        NewTask before = task.definition();
        NewTask.Builder draft = before.toBuilder();
        change.accept(draft);
        NewTask after = draft.build();
        String key = Definition.of(after).key;
        if (key != null && !Objects.equals(key, Definition.of(before).key)) {
            throw Checks.invalid("a key belongs to one task, so it cannot be set with a filter");
        }
        return new TaskEditor(before, after);
    }
}
