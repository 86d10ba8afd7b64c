package io.kanban.format.field;

import io.kanban.NewTask;
import io.kanban.format.time.Zone;
import io.kanban.internal.text.Checks;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's definition from named values, as an import row, an HTTP request or an MCP call gives them. The names
 * are a task's own, plus {@code shell}, {@code triage}, and {@code timeout} and {@code backoff} as durations. Errors are
 * {@link InvalidInputException}s that name the field.
 */
public final class TaskFields {
    private static final List<RowField> DEFINING =
            Stream.of(RowField.values()).filter(field -> !field.isState()).toList();

    private static final Map<RowField, RowField> RIVALS = new EnumMap<>(Map.of(
            RowField.SHELL,
            RowField.COMMAND,
            RowField.TIMEOUT,
            RowField.TIMEOUT_SECONDS,
            RowField.BACKOFF,
            RowField.BACKOFF_SECONDS));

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
        if (row.containsKey(RowField.TITLE) && !isGiven(RowField.TITLE, row.get(RowField.TITLE))) {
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
        Map<RowField, @Nullable Object> row = new EnumMap<>(RowField.class);
        fields.forEach((name, value) -> {
            RowField field = RowField.named(name);
            if (field == null || field.isState()) {
                throw RowField.unknown("field", name, DEFINING);
            }
            row.put(field, value);
        });
        return row;
    }

    private void apply(NewTask.Builder task, Map<RowField, @Nullable Object> row) {
        RIVALS.forEach((one, other) -> {
            if (isGiven(one, row.get(one)) && isGiven(other, row.get(other))) {
                throw InputErrors.invalid("both " + other + " and " + one + " are given", "Keep one of them.");
            }
        });
        // Resets go first, so that a null does not undo its rival's value.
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

    /** Empty text is a value only where free text is kept. */
    public static boolean isGiven(RowField field, @Nullable Object value) {
        if (value instanceof String text && text.isEmpty()) {
            return field == RowField.BODY
                    || field == RowField.PAYLOAD
                    || field == RowField.RESULT
                    || field == RowField.LAST_ERROR;
        }
        return value != null && !(field == RowField.COMMAND && (value.equals(List.of()) || value.equals("[]")));
    }

    private void set(NewTask.Builder task, RowField field, Object value) {
        String name = field.toString();
        switch (field) {
            case KEY -> task.key(Values.text(name, value));
            case TITLE -> task.title(Values.text(name, value));
            case BODY -> task.body(Values.text(name, value));
            case LANE -> task.lane(Values.text(name, value));
            case PRIORITY -> task.priority(Numbers.smallWhole(name, value));
            case LABELS -> task.labels(Values.list(name, value));
            case BATCH -> task.batch(Values.text(name, value));
            case COMMAND -> task.command(Values.argv(name, value));
            case SHELL -> task.shell(Values.text(name, value));
            case CWD -> task.cwd(path(Values.text(name, value)));
            case PAYLOAD -> task.payload(Values.textOrJson(value));
            case AFTER -> Values.references(name, value).forEach(task::after);
            case AFTER_ANY -> Values.references(name, value).forEach(task::afterAny);
            case MAX_ATTEMPTS -> task.maxAttempts(Numbers.smallWhole(name, value));
            case BACKOFF, BACKOFF_SECONDS -> task.backoff(Values.duration(name, value));
            case TIMEOUT, TIMEOUT_SECONDS -> task.timeout(Values.duration(name, value));
            case NOT_BEFORE -> task.notBefore(dates.timeOrDelay(name, value));
            case ENV -> Values.variables(name, value).forEach(task::env);
            case RESOURCES -> task.resources(Values.list(name, value));
            case TRIAGE -> task.triage(Values.flag(name, value));
            case REVIEW -> task.review(Values.flag(name, value));
            case VERIFY -> task.verify(Values.text(name, value));
            case WORKSPACE -> task.workspace(Values.text(name, value));
            default -> {}
        }
    }

    private static void reset(NewTask.Builder task, RowField field) {
        switch (field) {
            case KEY -> task.key(null);
            case BODY -> task.body(null);
            case LANE -> task.lane("default");
            case PRIORITY -> task.priority(0);
            case LABELS -> task.labels(List.of());
            case BATCH -> task.batch(null);
            case COMMAND, SHELL -> task.command(List.of());
            case CWD -> task.cwd(null);
            case PAYLOAD -> task.payload(null);
            case MAX_ATTEMPTS -> task.maxAttempts(null);
            case BACKOFF, BACKOFF_SECONDS -> task.backoff(null);
            case TIMEOUT, TIMEOUT_SECONDS -> task.timeout(null);
            case NOT_BEFORE -> task.notBefore(null);
            case ENV -> task.noEnv();
            case RESOURCES -> task.resources(List.of());
            case TRIAGE -> task.triage(false);
            case REVIEW -> task.review(false);
            case VERIFY -> task.verify(null);
            case WORKSPACE -> task.workspace(null);
            default -> {}
        }
    }

    private Path path(String text) {
        try {
            return directory.resolve(Checks.text("cwd", text));
        } catch (InvalidPathException e) {
            throw InputErrors.badValue("cwd", text, "is not a path here: " + e.getReason(), null);
        }
    }
}
