package io.kanban.format.field;

import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A name that a task's JSON or an imported row can hold. Most come from a {@link DefinitionField}, and a new one of those
 * appears here by itself. The others are the task's parents, its state, and the shorthands that only input has.
 */
public final class RowField implements Comparable<RowField> {
    /** Scripts may read CSV columns by position, so these keep their order, and newer fields follow them. */
    private static final String FIRST_COLUMNS =
            "id key title body lane status priority labels batch command cwd payload"
                    + " result after after_any attempts max_attempts backoff_seconds timeout_seconds not_before env resources"
                    + " review verify workspace last_error archived version created_at updated_at finished_at";

    private static final Map<String, RowField> BY_NAME = new LinkedHashMap<>();

    /** The fields of a task's JSON and the columns of a CSV export, in order. */
    public static final List<RowField> EXPORTED = addExported();

    /** The exported fields, and then those that only input has. */
    public static final List<RowField> ALL = addShorthands();

    public static final RowField ID = existing("id");
    public static final RowField STATUS = existing("status");
    public static final RowField RESULT = existing("result");
    public static final RowField AFTER = existing("after");
    public static final RowField AFTER_ANY = existing("after_any");
    public static final RowField ATTEMPTS = existing("attempts");
    public static final RowField LAST_ERROR = existing("last_error");
    public static final RowField ARCHIVED = existing("archived");
    public static final RowField VERSION = existing("version");
    public static final RowField CREATED_AT = existing("created_at");
    public static final RowField UPDATED_AT = existing("updated_at");
    public static final RowField FINISHED_AT = existing("finished_at");
    public static final RowField SHELL = existing("shell");
    public static final RowField RUN = existing("run");
    public static final RowField TRIAGE = existing("triage");

    private final String name;
    private final int position;
    private final @Nullable DefinitionField defines;

    private RowField(String name, int position, @Nullable DefinitionField defines) {
        this.name = name;
        this.position = position;
        this.defines = defines;
    }

    private static List<RowField> addExported() {
        Map<String, @Nullable DefinitionField> columns = new LinkedHashMap<>();
        for (String name : FIRST_COLUMNS.split(" ", -1)) {
            columns.put(name, null);
        }
        for (DefinitionField field : DefinitionField.ALL) {
            columns.put(exportedName(field), field);
        }
        for (String name : columns.keySet()) {
            add(name, columns.get(name));
        }
        return List.copyOf(BY_NAME.values());
    }

    private static List<RowField> addShorthands() {
        add("shell", DefinitionField.COMMAND);
        add("run", DefinitionField.COMMAND);
        for (DefinitionField field : DefinitionField.ALL) {
            if (field.kind() == Kind.DURATION) {
                add(field.toString(), field);
            }
        }
        add("triage", null);
        return List.copyOf(BY_NAME.values());
    }

    private static void add(String name, @Nullable DefinitionField defines) {
        BY_NAME.put(name, new RowField(name, BY_NAME.size(), defines));
    }

    private static String exportedName(DefinitionField field) {
        return field.kind() == Kind.DURATION ? field + "_seconds" : field.toString();
    }

    private static RowField existing(String name) {
        return Objects.requireNonNull(named(name));
    }

    /** The field with exactly this name. */
    static @Nullable RowField named(String name) {
        return BY_NAME.get(name);
    }

    /** The name under which this part of a definition is exported. */
    public static RowField of(DefinitionField field) {
        return existing(exportedName(field));
    }

    /** The part of a definition that it sets; null for the parents, {@code triage} and the task's state. */
    public @Nullable DefinitionField defines() {
        return defines;
    }

    public boolean isOfKind(Kind kind) {
        return defines != null && defines.kind() == kind;
    }

    /** Whether it says what has happened to a task, and not what the task is. */
    public boolean isState() {
        return defines == null && this != AFTER && this != AFTER_ANY && this != TRIAGE;
    }

    public boolean isNumeric() {
        return this == ID || this == ATTEMPTS || isOfKind(Kind.WHOLE) || isOfKind(Kind.DURATION);
    }

    /** Whether a task can take its title from it. */
    public boolean namesTask() {
        return defines == DefinitionField.TITLE || defines == DefinitionField.COMMAND;
    }

    @Override
    public int compareTo(RowField other) {
        return Integer.compare(position, other.position);
    }

    @Override
    public String toString() {
        return name;
    }
}
