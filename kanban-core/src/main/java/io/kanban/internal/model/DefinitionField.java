package io.kanban.internal.model;

import static io.kanban.internal.model.DefinitionField.Trait.ALWAYS_SET;
import static io.kanban.internal.model.DefinitionField.Trait.CONTROLS_COMMAND;
import static io.kanban.internal.model.DefinitionField.Trait.EDITABLE_WHILE_RUNNING;
import static io.kanban.internal.model.DefinitionField.Trait.IDENTIFIES;

import io.kanban.NewTask;
import io.kanban.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes each field of a {@link Definition}. Edits, the columns of the tasks table, JSON, export, import, HTTP
 * bodies, {@code --unset} and the MCP schema all work from these descriptions. Add a new field at the end.
 *
 * <p>Parents and the triage flag are not here, because they are stored as edges and as a status.
 *
 * <p>The accessors are switches, not lambdas. Every command loads this class and would pay to link each lambda, and the
 * compiler reports a switch that misses a field.
 */
public enum DefinitionField {
    TITLE(1, Kind.TEXT, "One line.", ALWAYS_SET, EDITABLE_WHILE_RUNNING),
    KEY(1, Kind.TEXT, "A unique name, not all digits. Makes the call safe to repeat.", IDENTIFIES),
    BODY(1, Kind.FREE_TEXT, "All that a worker needs, who has not seen this conversation.", EDITABLE_WHILE_RUNNING),
    LANE(1, Kind.NAME, "The queue. Default: default.", ALWAYS_SET),
    PRIORITY(1, Kind.WHOLE, "Higher goes first. Default: 0.", ALWAYS_SET, EDITABLE_WHILE_RUNNING),
    LABELS(1, Kind.NAMES, "Tags to filter by.", EDITABLE_WHILE_RUNNING),
    BATCH(1, Kind.NAME, "A group. Key k is then stored as BATCH/k.", IDENTIFIES),
    COMMAND(1, Kind.ARGV, "A program and its arguments, for the dispatcher to run.", CONTROLS_COMMAND),
    CWD(1, Kind.PATH, "Where the command starts.", CONTROLS_COMMAND),
    PAYLOAD(1, Kind.TEXT_OR_JSON, "Input for the worker."),
    NOT_BEFORE(1, Kind.TIME, "The earliest start: an ISO 8601 time, or a delay like 2h."),
    MAX_ATTEMPTS(1, Kind.WHOLE, "Default: the lane's, else 3."),
    BACKOFF(1, Kind.DURATION, "The first pause between attempts, like 30s."),
    TIMEOUT(1, Kind.DURATION, "The longest an attempt may take, like 1h."),
    ENV(1, Kind.VARIABLES, "Variables for the command.", CONTROLS_COMMAND),
    RESOURCES(1, Kind.NAMES, "Limited things of which a run takes one slot each."),
    REVIEW(1, Kind.FLAG, "Wait for approval after success."),
    VERIFY(1, Kind.TEXT, "Shell text that must exit 0 after the command.", CONTROLS_COMMAND),
    WORKSPACE(1, Kind.TEXT, "scratch, worktree, worktree:REF, worktree:task:ID or worktree:parents.", CONTROLS_COMMAND),
    SETUP(2, Kind.TEXT, "Shell text that prepares a new workspace.", CONTROLS_COMMAND),
    COPY(2, Kind.NAMES, "Untracked paths to copy into a new workspace.", CONTROLS_COMMAND),
    COMMIT(2, Kind.FLAG, "Commit what the worker leaves in its worktree.", CONTROLS_COMMAND),
    TYPE(2, Kind.NAME, "The kind of job. Only a claim that names it takes the task.");

    /** The type of a field's value, which decides how it is stored, read from input and written as JSON. */
    public enum Kind {
        /** A string. Empty input means that the field is not set. */
        TEXT,
        /** A string that tasks are grouped by. An import strips it and composes its accents. */
        NAME,
        /** A string that may be empty. */
        FREE_TEXT,
        /** Like {@link #FREE_TEXT}, but the input may be any JSON value, which is kept as its text. */
        TEXT_OR_JSON,
        /** A string, which the builder takes as a {@link Path}. */
        PATH,
        /** An integer. */
        WHOLE,
        FLAG,
        /** Milliseconds in a definition and in the column NAME_ms, and seconds in the JSON field NAME_seconds. */
        DURATION,
        /** Milliseconds since 1970 in a definition and in its column, and ISO 8601 in JSON. */
        TIME,
        /** A list of {@link #NAME}s. */
        NAMES,
        /** A list of any strings. */
        ARGV,
        /** A map from names to strings. */
        VARIABLES
    }

    /** The ways in which a field can differ from an ordinary one. */
    public enum Trait {
        /** Every task has a value, so {@code --unset} does not take the field. */
        ALWAYS_SET,
        EDITABLE_WHILE_RUNNING,
        /** It affects what the dispatcher executes, so MCP offers it only with {@code --allow-commands}. */
        CONTROLS_COMMAND,
        /** Others find the task by it, so MCP sets it on a new task only. */
        IDENTIFIES
    }

    public static final List<DefinitionField> ALL = List.of(values());

    private static final Definition DEFAULTS = new Definition();

    private final String text = name().toLowerCase(Locale.ROOT);
    private final int format;
    private final Kind kind;
    private final String summary;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Trait> traits;

    DefinitionField(int format, Kind kind, String summary, Trait... traits) {
        this.format = format;
        this.kind = kind;
        this.summary = summary;
        this.traits = List.of(traits);
    }

    public static List<DefinitionField> differing(Definition one, Definition other) {
        return Stream.of(values())
                .filter(field -> !Objects.equals(field.get(one), field.get(other)))
                .toList();
    }

    /** The board format that added the field's column. On an older board, every task has the field's default. */
    public int format() {
        return format;
    }

    /** The field's column in the tasks table. COMMIT is a reserved word of SQL. */
    public String column() {
        return kind == Kind.DURATION ? text + "_ms" : this == COMMIT ? "commit_work" : text;
    }

    public boolean hasDefaultIn(Definition task) {
        return Objects.equals(get(task), get(DEFAULTS));
    }

    public Kind kind() {
        return kind;
    }

    /** What MCP tells an agent about the field. */
    public String summary() {
        return summary;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** The value as a definition holds it. */
    public @Nullable Object get(Definition task) {
        return switch (this) {
            case TITLE -> task.title;
            case KEY -> task.key;
            case BODY -> task.body;
            case LANE -> task.lane;
            case PRIORITY -> task.priority;
            case LABELS -> task.labels;
            case BATCH -> task.batch;
            case COMMAND -> task.command;
            case CWD -> task.cwd;
            case PAYLOAD -> task.payload;
            case NOT_BEFORE -> task.notBefore;
            case MAX_ATTEMPTS -> task.maxAttempts;
            case BACKOFF -> task.backoffMillis;
            case TIMEOUT -> task.timeoutMillis;
            case ENV -> task.env;
            case RESOURCES -> task.resources;
            case REVIEW -> task.review;
            case VERIFY -> task.verify;
            case WORKSPACE -> task.workspace;
            case TYPE -> task.type;
            case SETUP -> task.setup;
            case COPY -> task.copy;
            case COMMIT -> task.commit;
        };
    }

    /**
     * The reverse of {@link #get}, for a value that has been checked already. It returns the value only because the
     * compiler checks a switch for missing fields when it is an expression.
     */
    @SuppressWarnings({"unchecked", "AssignmentExpression"})
    public @Nullable Object put(Definition task, @Nullable Object value) {
        return switch (this) {
            case TITLE -> task.title = (String) present(value);
            case KEY -> task.key = (String) value;
            case BODY -> task.body = (String) value;
            case LANE -> task.lane = (String) present(value);
            case PRIORITY -> task.priority = (Integer) present(value);
            case LABELS -> task.labels = (List<String>) present(value);
            case BATCH -> task.batch = (String) value;
            case COMMAND -> task.command = (List<String>) present(value);
            case CWD -> task.cwd = (String) value;
            case PAYLOAD -> task.payload = (String) value;
            case NOT_BEFORE -> task.notBefore = (Long) value;
            case MAX_ATTEMPTS -> task.maxAttempts = (Integer) value;
            case BACKOFF -> task.backoffMillis = (Long) value;
            case TIMEOUT -> task.timeoutMillis = (Long) value;
            case ENV -> task.env = (Map<String, String>) present(value);
            case RESOURCES -> task.resources = (List<String>) present(value);
            case REVIEW -> task.review = (Boolean) present(value);
            case VERIFY -> task.verify = (String) value;
            case WORKSPACE -> task.workspace = (String) value;
            case TYPE -> task.type = (String) value;
            case SETUP -> task.setup = (String) value;
            case COPY -> task.copy = (List<String>) present(value);
            case COMMIT -> task.commit = (Boolean) present(value);
        };
    }

    /** The value that a task shows, which is its lane's where the task has none of its own. */
    public @Nullable Object shown(Task task) {
        return switch (this) {
            case TITLE -> task.title();
            case KEY -> task.key().orElse(null);
            case BODY -> task.body().orElse(null);
            case LANE -> task.lane();
            case PRIORITY -> task.priority();
            case LABELS -> task.labels();
            case BATCH -> task.batch().orElse(null);
            case COMMAND -> task.command();
            case CWD -> task.cwd().orElse(null);
            case PAYLOAD -> task.payload().orElse(null);
            case NOT_BEFORE -> task.notBefore().orElse(null);
            case MAX_ATTEMPTS -> task.maxAttempts();
            case BACKOFF -> task.backoff();
            case TIMEOUT -> task.timeout().orElse(null);
            case ENV -> task.env();
            case RESOURCES -> task.resources();
            case REVIEW -> task.review();
            case VERIFY -> task.verify().orElse(null);
            case WORKSPACE -> task.workspace().orElse(null);
            case TYPE -> task.type().orElse(null);
            case SETUP -> task.setup().orElse(null);
            case COPY -> task.copy();
            case COMMIT -> task.commit();
        };
    }

    /** Like {@link #get}, with a duration or a time as the type that {@link #shown} gives. */
    public @Nullable Object own(Definition task) {
        Object value = get(task);
        if (value instanceof Long millis) {
            return kind == Kind.TIME ? Instant.ofEpochMilli(millis) : Duration.ofMillis(millis);
        }
        return value;
    }

    /** Passes a value to the builder's method for this field, which checks it. Variables are added to those there. */
    @SuppressWarnings("unchecked")
    public NewTask.Builder set(NewTask.Builder task, @Nullable Object value) {
        return switch (this) {
            case TITLE -> task.title((String) present(value));
            case KEY -> task.key((String) value);
            case BODY -> task.body((String) value);
            case LANE -> task.lane((String) present(value));
            case PRIORITY -> task.priority((Integer) present(value));
            case LABELS -> task.labels((List<String>) present(value));
            case BATCH -> task.batch((String) value);
            case COMMAND -> task.command((List<String>) present(value));
            case CWD -> task.cwd((Path) value);
            case PAYLOAD -> task.payload((String) value);
            case NOT_BEFORE -> task.notBefore((Instant) value);
            case MAX_ATTEMPTS -> task.maxAttempts((Integer) value);
            case BACKOFF -> task.backoff((Duration) value);
            case TIMEOUT -> task.timeout((Duration) value);
            case ENV -> {
                ((Map<String, @Nullable String>) present(value)).forEach(task::env);
                yield task;
            }
            case RESOURCES -> task.resources((List<String>) present(value));
            case REVIEW -> task.review((Boolean) present(value));
            case VERIFY -> task.verify((String) value);
            case WORKSPACE -> task.workspace((String) value);
            case TYPE -> task.type((String) value);
            case SETUP -> task.setup((String) value);
            case COPY -> task.copy((List<String>) present(value));
            case COMMIT -> task.commit((Boolean) present(value));
        };
    }

    /** Gives the field its default. The title has none, and stays. */
    public void reset(NewTask.Builder task) {
        if (this == ENV) {
            task.noEnv();
        } else if (this != TITLE) {
            set(task, own(DEFAULTS));
        }
    }

    private static Object present(@Nullable Object value) {
        return Objects.requireNonNull(value);
    }

    /** The name in input and in events, such as {@code not_before}. */
    @Override
    public String toString() {
        return text;
    }
}
