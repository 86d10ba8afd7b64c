package io.kanban.internal.outbox;

import io.kanban.NewTask;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one row of the outbox says: either tasks to create together, or a signal. It is stored as a JSON array of
 * strings, whose first says which. A later release must still read it.
 */
record OutboxMessage(List<NewTask> tasks, @Nullable Signal signal) {
    private static final String TASKS = "tasks";
    private static final String SIGNAL = "signal";
    private static final String PARENTS = "parents";
    private static final String TRIAGE = "triage";
    private static final String CREATED_FROM = "created_from";

    record Signal(String task, String name, @Nullable String payload) {}

    String encode() {
        List<String> parts = new ArrayList<>();
        if (signal == null) {
            parts.add(TASKS);
            tasks.forEach(task -> parts.add(encode(Definition.of(task))));
        } else {
            parts.addAll(List.of(SIGNAL, signal.task(), signal.name()));
            if (signal.payload() != null) {
                parts.add(signal.payload());
            }
        }
        return Objects.requireNonNull(FlatJson.array(parts));
    }

    static OutboxMessage decode(String content) {
        List<String> parts = FlatJson.readArray(content);
        if (parts.size() >= 3 && parts.get(0).equals(SIGNAL)) {
            return new OutboxMessage(
                    List.of(), new Signal(parts.get(1), parts.get(2), parts.size() > 3 ? parts.get(3) : null));
        } else if (parts.isEmpty() || !parts.get(0).equals(TASKS)) {
            throw Checks.invalid("the row holds neither tasks nor a signal");
        }
        return new OutboxMessage(
                parts.stream().skip(1).map(OutboxMessage::decodeTask).toList(), null);
    }

    /** Only what differs from the default, so that a release that lacks a field can read the tasks that do not use it. */
    @SuppressWarnings("unchecked")
    private static String encode(Definition task) {
        Map<String, Object> values = new HashMap<>();
        for (DefinitionField field : DefinitionField.ALL) {
            if (!field.hasDefaultIn(task)) {
                Object value = Objects.requireNonNull(field.get(task));
                if (value instanceof List<?> list) {
                    value = FlatJson.array((List<String>) list);
                } else if (value instanceof Map<?, ?> map) {
                    value = FlatJson.object((Map<String, String>) map);
                }
                values.put(field.toString(), value);
            }
        }
        if (!task.parents.isEmpty()) {
            values.put(PARENTS, FlatJson.object(task.parents));
        }
        values.put(TRIAGE, task.triage);
        values.put(CREATED_FROM, Objects.requireNonNullElse(task.createdFrom, System.getProperty("user.dir")));
        return Objects.requireNonNull(FlatJson.object(values));
    }

    private static NewTask decodeTask(String json) {
        Map<String, Object> values = new HashMap<>(FlatJson.readObject(json));
        Definition task = new Definition();
        task.triage = Boolean.TRUE.equals(values.remove(TRIAGE));
        task.createdFrom = (String) values.remove(CREATED_FROM);
        FlatJson.readObject((String) values.remove(PARENTS))
                .forEach((parent, mustSucceed) -> task.parents.put(parent, (Boolean) mustSucceed));
        for (DefinitionField field : DefinitionField.ALL) {
            Object value = values.remove(field.toString());
            if (value != null) {
                field.put(task, valueOf(field, value));
            }
        }
        if (!values.isEmpty()) {
            throw Checks.invalid("a later release wrote the row: this one does not know " + values.keySet());
        }
        return task.toNewTask();
    }

    private static Object valueOf(DefinitionField field, Object stored) {
        return switch (field.kind()) {
            case WHOLE -> Math.toIntExact((Long) stored);
            case NAMES, ARGV -> FlatJson.readArray((String) stored);
            case VARIABLES -> new TreeMap<>(FlatJson.readObject((String) stored));
            default -> stored;
        };
    }
}
