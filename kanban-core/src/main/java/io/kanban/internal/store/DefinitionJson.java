package io.kanban.internal.store;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.text.Checks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A new task's definition as one text, in which it waits outside the table {@code tasks}. Later releases must read it. */
public final class DefinitionJson {
    private static final String PARENTS = "parents";
    private static final String TRIAGE = "triage";
    private static final String CREATED_FROM = "created_from";

    private DefinitionJson() {}

    /** Only what differs from the default, so that a release that lacks a field can read the tasks that do not use it. */
    @SuppressWarnings("unchecked")
    public static String encode(Definition task) {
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

    public static Definition decode(String json) {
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
        return task;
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
