package io.kanban.internal.store.fast;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.RowValues;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link TaskRow} maps to columns on a board of one format. The columns of the definition come from {@link
 * DefinitionField}. Each other list of names has a reader or a writer below, which must keep the same order.
 */
public final class TaskColumns {
    /** Enough to work out readiness. A row read from these alone must be written by {@link #readiness} alone. */
    private static final String OUTLINE =
            "id, status, version, parent_count, open_parents, broken_parents, retry_at, ready_at,"
                    + " archived, updated_at, finished_at, lane, not_before";

    private static final String PROGRESS = "attempts, run_count, free_returns, workspace_host, last_error, result";

    private static final String READINESS = "status, version, parent_count, open_parents, broken_parents, retry_at,"
            + " ready_at, archived, updated_at, finished_at";

    /** Read after all other columns, and written by a statement of their own, which most tasks never need. */
    private static final String FLOW = "flow, spawner_id, wake_at";

    static final String UPDATE_FLOW = update(FLOW);
    static final String UPDATE_READINESS = update(READINESS);
    static final String UPDATE_STATE = update(READINESS + ", " + PROGRESS);

    private static final TaskColumns[] BY_FORMAT = new TaskColumns[Store.FORMAT];
    private static final TaskColumns[] PACKED_BY_FORMAT = new TaskColumns[Store.FORMAT];

    static {
        for (int format = 1; format <= Store.FORMAT; format++) {
            BY_FORMAT[format - 1] = new TaskColumns(format, false);
            PACKED_BY_FORMAT[format - 1] = new TaskColumns(format, true);
        }
    }

    /** Selects whole tasks, as {@link #readAll} reads them. It ends with FROM. */
    final String selectFrom;

    /** Selects outlines, as {@link #readOutline} reads them. It ends with FROM. */
    final String selectOutlineFrom;

    /** The start of a statement that inserts the values of {@link #all}. */
    final String insert;

    private final List<DefinitionField> fields = new ArrayList<>();
    private final String definitionColumns;
    private final boolean packed;

    private TaskColumns(int format, boolean packed) {
        this.packed = packed;
        for (DefinitionField field : DefinitionField.ALL) {
            boolean inOutline = field == DefinitionField.LANE || field == DefinitionField.NOT_BEFORE;
            if (!inOutline && field.format() <= format) {
                fields.add(field);
            }
        }
        definitionColumns = "has_command, " + columnsOfFields();
        String all = OUTLINE + ", " + PROGRESS + ", created_at, created_from, " + definitionColumns;
        String flow = format < 2 ? "0, 0" : "held_in, " + FLOW;
        selectFrom = PackedRow.selectFrom(all + ", " + flow, packed);
        selectOutlineFrom = PackedRow.selectFrom(OUTLINE + ", resources, " + flow, packed);
        insert = "INSERT INTO tasks (" + all + ")";
    }

    public static TaskColumns of(int format) {
        return BY_FORMAT[format - 1];
    }

    /** The columns as this transaction reads them. */
    static TaskColumns of(Transaction transaction) {
        return (Sql.of(transaction).packsRows() ? PACKED_BY_FORMAT : BY_FORMAT)[transaction.format() - 1];
    }

    TaskRow readOutline(ResultSet result) throws SQLException {
        RowValues row = PackedRow.values(result, packed);
        TaskRow task = readStart(row);
        task.definition.resources = NameList.decode(row.nullableText());
        return readEnd(task, row);
    }

    TaskRow readAll(ResultSet result) throws SQLException {
        RowValues row = PackedRow.values(result, packed);
        TaskRow task = readStart(row);
        task.attempts = row.whole();
        task.runCount = row.whole();
        task.freeReturns = row.whole();
        task.workspaceHost = row.nullableText();
        task.lastError = row.nullableText();
        task.result = row.nullableText();
        task.createdAt = row.number();
        task.definition.createdFrom = row.nullableText();
        row.flag(); // This is has_command, which exists for the indexes and is only ever written.
        for (DefinitionField field : fields) {
            if (!row.skipNull()) {
                field.put(task.definition, read(field, row));
            }
        }
        return readEnd(task, row);
    }

    private static TaskRow readStart(RowValues row) {
        TaskRow task = new TaskRow(row.number(), new Definition(), ColumnValues.status(row.text()));
        task.version = row.number();
        task.parentCount = row.whole();
        task.openParents = row.whole();
        task.brokenParents = row.whole();
        task.retryAt = row.nullableNumber();
        task.readyAt = row.nullableNumber();
        task.archived = row.flag();
        task.updatedAt = row.number();
        task.finishedAt = row.nullableNumber();
        task.definition.lane = row.text();
        task.definition.notBefore = row.nullableNumber();
        return task;
    }

    private static TaskRow readEnd(TaskRow task, RowValues row) {
        task.storedAsHeld = row.flag();
        task.storedResourceQueues = task.resourceQueues();
        int flags = row.whole();
        if (flags != 0) {
            task.flow.load(flags, row.nullableNumber(), row.nullableNumber());
        }
        return task;
    }

    static @Nullable Object[] flow(TaskRow task) {
        return Sql.row(task.flow.flags(), task.flow.spawnerId(), task.flow.wakeAt(), task.id);
    }

    @Nullable
    Object[] all(TaskRow task) {
        Definition definition = task.definition;
        @Nullable
        Object[] start = {
            task.id,
            task.status().toString(),
            task.version,
            task.parentCount,
            task.openParents,
            task.brokenParents,
            task.retryAt,
            task.readyAt,
            task.archived,
            task.updatedAt,
            task.finishedAt,
            task.lane(),
            definition.notBefore,
            task.attempts,
            task.runCount,
            task.freeReturns,
            task.workspaceHost,
            task.lastError,
            task.result,
            task.createdAt,
            definition.createdFrom
        };
        return withDefinition(start, definition);
    }

    static @Nullable Object[] readiness(TaskRow task) {
        return Sql.row(
                task.status().toString(),
                task.version,
                task.parentCount,
                task.openParents,
                task.brokenParents,
                task.retryAt,
                task.readyAt,
                task.archived,
                task.updatedAt,
                task.finishedAt,
                task.id);
    }

    static @Nullable Object[] state(TaskRow task) {
        return Sql.row(
                task.status().toString(),
                task.version,
                task.parentCount,
                task.openParents,
                task.brokenParents,
                task.retryAt,
                task.readyAt,
                task.archived,
                task.updatedAt,
                task.finishedAt,
                task.attempts,
                task.runCount,
                task.freeReturns,
                task.workspaceHost,
                task.lastError,
                task.result,
                task.id);
    }

    /** The stored values of everything that an edit can change, by the names of their columns. */
    public Map<String, @Nullable Object> definition(TaskRow task) {
        @Nullable Object[] values = withDefinition(Sql.row(task.lane(), task.definition.notBefore), task.definition);
        Map<String, @Nullable Object> byColumn = new LinkedHashMap<>();
        for (String column : ("lane, not_before, " + definitionColumns).split(", ", -1)) {
            byColumn.put(column, values[byColumn.size()]);
        }
        return byColumn;
    }

    private @Nullable Object[] withDefinition(@Nullable Object[] start, Definition task) {
        @Nullable Object[] values = Arrays.copyOf(start, start.length + 1 + fields.size());
        int next = start.length;
        values[next++] = !task.command.isEmpty();
        for (DefinitionField field : fields) {
            values[next++] = stored(field, field.get(task));
        }
        return values;
    }

    private String columnsOfFields() {
        StringJoiner columns = new StringJoiner(", ");
        for (DefinitionField field : fields) {
            columns.add(field.column());
        }
        return columns.toString();
    }

    private static @Nullable Object read(DefinitionField field, RowValues row) {
        return switch (field.kind()) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON, PATH -> row.nullableText();
            case WHOLE -> row.nullableWhole();
            case FLAG -> row.flag();
            case DURATION, TIME -> row.nullableNumber();
            case NAMES -> NameList.decode(row.nullableText());
            case ARGV -> FlatJson.readArray(row.nullableText());
            case VARIABLES -> ColumnValues.variables(row.nullableText());
        };
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Object stored(DefinitionField field, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (field.kind()) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON, PATH, WHOLE, FLAG, DURATION, TIME -> value;
            case NAMES -> NameList.encode((List<String>) value);
            case ARGV -> FlatJson.array((List<String>) value);
            case VARIABLES -> FlatJson.object((Map<String, String>) value);
        };
    }

    private static String update(String columns) {
        return "UPDATE tasks SET " + columns.replace(",", " = ?,") + " = ?";
    }
}
