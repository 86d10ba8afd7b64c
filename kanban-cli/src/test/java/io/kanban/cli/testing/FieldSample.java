package io.kanban.cli.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.format.field.JsonValues;
import io.kanban.format.field.RowField;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A value other than the default for one field of a task. It is chosen by the field's kind, so a new field has one
 * without a change here, unless the field takes only certain words.
 *
 * @param value as the API shows it
 * @param json as {@link Tree} reads it from a task's JSON
 * @param text as an option takes it
 */
public record FieldSample(DefinitionField field, Object value, Object json, String text) {
    public static List<FieldSample> all() {
        return DefinitionField.ALL.stream().map(FieldSample::of).toList();
    }

    private static FieldSample of(DefinitionField field) {
        String word = field == DefinitionField.WORKSPACE ? "scratch" : "sample-" + field;
        String time = "2099-01-02T03:04:05.678Z";
        return switch (field.kind()) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON -> new FieldSample(field, word, word, word);
            case PATH -> new FieldSample(field, "/" + word, "/" + word, "/" + word);
            case WHOLE -> new FieldSample(field, 17, 17L, "17");
            case FLAG -> new FieldSample(field, true, true, "true");
            case DURATION -> new FieldSample(field, Duration.ofSeconds(17), 17L, "17s");
            case TIME -> new FieldSample(field, Instant.parse(time), time, time);
            case NAMES, ARGV -> new FieldSample(field, List.of(word), List.of(word), word);
            case VARIABLES -> new FieldSample(field, Map.of("A", word), Map.of("A", word), "A=" + word);
        };
    }

    /** A task that lacks the sample. It has a command, because verify needs one. */
    public static NewTask.Builder plainTask() {
        return NewTask.titled("plain").command(List.of("true"));
    }

    /** The plain task with this sample. */
    public NewTask task() {
        return field.set(plainTask(), field.kind() == DefinitionField.Kind.PATH ? Path.of(text) : value)
                .build();
    }

    /** The same task as a JSON object. */
    public String taskJson() {
        Map<String, Object> members = new LinkedHashMap<>(Map.of("title", "plain", "command", List.of("true")));
        members.put(field.toString(), input());
        return JsonValues.compact(members);
    }

    /** The member of a JSON object that sets the field. */
    public String member() {
        return "\"" + field + "\": " + JsonValues.compact(input());
    }

    public String exportedName() {
        return RowField.of(field).toString();
    }

    /** Asserts that the task has this value, and is like the plain task in every other field. */
    public void assertIn(Task task) {
        Definition stored = Definition.of(task.definition());
        assertEquals(value, field.shown(task), field.toString());
        assertEquals(value, field.own(stored), field.toString());
        assertEquals(
                List.of(field),
                DefinitionField.differing(Definition.of(plainTask().build()), stored));
    }

    public void assertResetIn(Task task) {
        assertNotEquals(value, field.shown(task), field.toString());
        assertEquals(field.get(new Definition()), field.get(Definition.of(task.definition())), field.toString());
    }

    private Object input() {
        return field.kind() == DefinitionField.Kind.DURATION ? text : json;
    }
}
