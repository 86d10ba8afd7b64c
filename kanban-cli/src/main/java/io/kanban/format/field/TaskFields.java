package io.kanban.format.field;

import io.kanban.NewTask;
import io.kanban.format.time.Zone;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Kind;
import io.kanban.internal.text.Checks;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's definition from named values, as an import row, an HTTP request or an MCP call gives them. The names
 * are a task's own, plus {@code shell}, {@code run}, {@code triage}, and {@code timeout} and {@code backoff} as durations. Errors are
 * {@link InvalidInputException}s that name the field.
 */
public final class TaskFields {
    private static final List<RowField> DEFINING =
            RowField.ALL.stream().filter(field -> !field.isState()).toList();

    /** The second names of fields that have two, such as shell for command. */
    private static final List<RowField> SHORTHANDS = RowField.ALL.stream()
            .filter(field -> field.defines() != null && !RowField.EXPORTED.contains(field))
            .toList();

    private final Path directory;
    private final Dates dates;

    /**
     * @param directory what a relative {@code cwd} starts from, and where a new task is created from
     * @param now what a {@code not_before} such as {@code 2h} counts from
     * @param zone the zone of a time without an offset
     */
    public TaskFields(Path directory, Instant now, Zone zone) {
        this(directory, new Dates(now, zone));
    }

    public TaskFields(Path directory, Dates dates) {
        this.directory = directory;
        this.dates = dates;
    }

    /** A new task with these fields; see {@link JsonValues} for the values. An unknown name is refused. */
    public NewTask create(Map<String, ?> fields) {
        return start(known(fields)).build();
    }

    /**
     * Sets the fields that are present; null resets one. Lists are replaced. Parents and {@code env} are added to, and
     * a variable that is null is removed.
     */
    public void change(NewTask.Builder task, Map<String, ?> fields) {
        Map<RowField, @Nullable Object> row = known(fields);
        RowField title = RowField.of(DefinitionField.TITLE);
        if (row.containsKey(title) && !isGiven(title, row.get(title))) {
            throw InputErrors.invalid("title cannot be empty", null);
        }
        apply(task, row);
    }

    /** A builder with the row's definition. What the row says of the task's state is left to the caller. */
    public NewTask.Builder start(Map<RowField, @Nullable Object> row) {
        NewTask.Builder task = NewTask.builder().createdFrom(directory);
        apply(task, row);
        return task;
    }

    private static Map<RowField, @Nullable Object> known(Map<String, ?> fields) {
        Map<RowField, @Nullable Object> row = new TreeMap<>();
        fields.forEach((name, value) -> {
            RowField field = RowField.named(name);
            if (field == null || field.isState()) {
                throw FieldSpellings.unknown("field", name, DEFINING);
            }
            row.put(field, value);
        });
        return row;
    }

    private void apply(NewTask.Builder task, Map<RowField, @Nullable Object> row) {
        for (RowField shorthand : SHORTHANDS) {
            if (isGiven(shorthand, row.get(shorthand))) {
                row.forEach((other, value) -> {
                    if (other != shorthand && other.defines() == shorthand.defines() && isGiven(other, value)) {
                        throw InputErrors.invalid(
                                "both " + other + " and " + shorthand + " are given", "Keep one of them.");
                    }
                });
            }
        }
        // Resets go first, so that a null under one of a field's names does not undo a value under the other.
        row.forEach((field, value) -> {
            if (!isGiven(field, value)) {
                reset(task, field);
            }
        });
        row.forEach((field, value) -> {
            if (value != null && isGiven(field, value)) {
                set(task, field, value);
            }
        });
    }

    /** Whether the input sets the field. Empty text does so only for free text, such as the body. */
    public static boolean isGiven(RowField field, @Nullable Object value) {
        if (value instanceof String text && text.isEmpty()) {
            return field.isOfKind(Kind.FREE_TEXT)
                    || field.isOfKind(Kind.TEXT_OR_JSON)
                    || field == RowField.RESULT
                    || field == RowField.LAST_ERROR;
        }
        boolean argv = field.isOfKind(Kind.ARGV) && field != RowField.SHELL && field != RowField.RUN;
        return value != null && !(argv && (value.equals(List.of()) || value.equals("[]")));
    }

    private void set(NewTask.Builder task, RowField field, Object value) {
        String name = field.toString();
        DefinitionField defined = field.defines();
        if (field == RowField.SHELL) {
            task.shell(Values.text(name, value));
        } else if (field == RowField.RUN) {
            task.run(Values.text(name, value));
        } else if (defined != null) {
            defined.set(task, read(defined.kind(), name, value));
        } else if (field == RowField.AFTER) {
            Values.references(name, value).forEach(task::after);
        } else if (field == RowField.AFTER_ANY) {
            Values.references(name, value).forEach(task::afterAny);
        } else if (field == RowField.TRIAGE) {
            task.triage(Values.flag(name, value));
        }
    }

    private Object read(Kind kind, String name, Object value) {
        return switch (kind) {
            case TEXT, NAME, FREE_TEXT -> Values.text(name, value);
            case TEXT_OR_JSON -> Values.textOrJson(value);
            case PATH -> path(name, Values.text(name, value));
            case WHOLE -> Numbers.smallWhole(name, value);
            case FLAG -> Values.flag(name, value);
            case DURATION -> Values.duration(name, value);
            case TIME -> dates.timeOrDelay(name, value);
            case NAMES -> Values.list(name, value);
            case ARGV -> Values.argv(name, value);
            case VARIABLES -> Values.variables(name, value);
        };
    }

    private static void reset(NewTask.Builder task, RowField field) {
        DefinitionField defined = field.defines();
        if (defined != null) {
            defined.reset(task);
        } else if (field == RowField.TRIAGE) {
            task.triage(false);
        }
    }

    /** A path that a request names, taken from the directory. */
    public Path path(String name, String text) {
        try {
            return directory.resolve(Checks.text(name, text));
        } catch (InvalidPathException e) {
            throw InputErrors.badValue(name, text, "is not a path here: " + e.getReason(), null);
        }
    }
}
