package io.kanban.internal.store.schedules;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.FlatJson;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * How a schedule stores its task: one JSON object of the fields that are set, in which a list or a map is JSON text.
 * A new field of tasks therefore needs no column here. The directories have columns, so that a move can rewrite them.
 */
public final class TaskTemplate {
    private static final String TRIAGE = "triage";

    private TaskTemplate() {}

    public static void write(Definition task, ScheduleRow row) {
        Map<String, Object> fields = new HashMap<>();
        for (DefinitionField field : DefinitionField.ALL) {
            if (field != DefinitionField.CWD && !field.hasDefaultIn(task)) {
                fields.put(field.toString(), stored(Objects.requireNonNull(field.get(task))));
            }
        }
        fields.put(TRIAGE, task.triage);
        row.task = Objects.requireNonNull(FlatJson.object(fields));
        row.cwd = task.cwd;
        row.createdFrom = task.createdFrom;
    }

    public static Definition read(ScheduleRow row) {
        Map<String, Object> fields = FlatJson.readObject(row.task);
        Definition task = new Definition();
        for (DefinitionField field : DefinitionField.ALL) {
            Object value = fields.get(field.toString());
            if (value != null) {
                field.put(task, parsed(field, value));
            }
        }
        task.triage = Objects.equals(fields.get(TRIAGE), true);
        task.cwd = row.cwd;
        task.createdFrom = row.createdFrom;
        return task;
    }

    @SuppressWarnings("unchecked")
    private static Object stored(Object value) {
        if (value instanceof List<?> list) {
            return Objects.requireNonNull(FlatJson.array((List<String>) list));
        }
        return value instanceof Map<?, ?> map
                ? Objects.requireNonNull(FlatJson.object((Map<String, String>) map))
                : value;
    }

    private static Object parsed(DefinitionField field, Object value) {
        return switch (field.kind()) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON, PATH, FLAG, DURATION, TIME -> value;
            case WHOLE -> Math.toIntExact((Long) value);
            case NAMES, ARGV -> FlatJson.readArray((String) value);
            case VARIABLES -> {
                Map<String, String> variables = new TreeMap<>();
                FlatJson.readObject((String) value).forEach((name, text) -> variables.put(name, text.toString()));
                yield Collections.unmodifiableMap(variables);
            }
        };
    }
}
