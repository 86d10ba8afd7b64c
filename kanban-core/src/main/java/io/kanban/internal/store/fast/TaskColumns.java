package io.kanban.internal.store.fast;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a {@link TaskRow} maps to columns. Each list of names has a reader or a writer beside it, in the same order. */
final class TaskColumns {
    /** Enough to work out readiness. A row read from these alone must be written by {@link #readiness} alone. */
    static final String OUTLINE = "id, status, version, parent_count, open_parents, broken_parents, retry_at, ready_at,"
            + " archived, updated_at, finished_at, lane, not_before";

    private static final String PROGRESS = "attempts, run_count, free_returns, workspace_host, last_error, result";

    private static final String DEFINITION = "priority, has_command, key, batch, max_attempts, backoff_ms, timeout_ms,"
            + " review, workspace, labels, resources, title, cwd, command, env, verify, body, payload";

    static final String ALL = OUTLINE + ", " + PROGRESS + ", " + DEFINITION + ", created_at, created_from";

    private static final String READINESS = "status, version, parent_count, open_parents, broken_parents, retry_at,"
            + " ready_at, archived, updated_at, finished_at";

    static final String UPDATE_READINESS = update(READINESS);
    static final String UPDATE_STATE = update(READINESS + ", " + PROGRESS);
    static final String UPDATE_DEFINITION = update("lane, not_before, " + DEFINITION);

    private TaskColumns() {}

    static TaskRow readOutline(ResultSet row) throws SQLException {
        TaskRow task = new TaskRow(row.getLong(1), new Definition(), ColumnValues.status(row.getString(2)));
        task.version = row.getLong(3);
        task.parentCount = row.getInt(4);
        task.openParents = row.getInt(5);
        task.brokenParents = row.getInt(6);
        task.retryAt = Sql.nullableLong(row, 7);
        task.readyAt = Sql.nullableLong(row, 8);
        task.archived = row.getInt(9) != 0;
        task.updatedAt = row.getLong(10);
        task.finishedAt = Sql.nullableLong(row, 11);
        task.definition.lane = row.getString(12);
        task.definition.notBefore = Sql.nullableLong(row, 13);
        return task;
    }

    static TaskRow readAll(ResultSet row) throws SQLException {
        TaskRow task = readOutline(row);
        task.attempts = row.getInt(14);
        task.runCount = row.getInt(15);
        task.freeReturns = row.getInt(16);
        task.workspaceHost = row.getString(17);
        task.lastError = row.getString(18);
        task.result = row.getString(19);
        Definition definition = task.definition;
        definition.priority = row.getInt(20);
        definition.key = row.getString(22);
        definition.batch = row.getString(23);
        definition.maxAttempts = Sql.nullableInt(row, 24);
        definition.backoffMillis = Sql.nullableLong(row, 25);
        definition.timeoutMillis = Sql.nullableLong(row, 26);
        definition.review = row.getInt(27) != 0;
        definition.workspace = row.getString(28);
        definition.labels = NameList.decode(row.getString(29));
        definition.resources = NameList.decode(row.getString(30));
        definition.title = row.getString(31);
        definition.cwd = row.getString(32);
        definition.command = FlatJson.readArray(row.getString(33));
        definition.env = env(row.getString(34));
        definition.verify = row.getString(35);
        definition.body = row.getString(36);
        definition.payload = row.getString(37);
        task.createdAt = row.getLong(38);
        definition.createdFrom = row.getString(39);
        return task;
    }

    static @Nullable Object[] all(TaskRow task) {
        List<@Nullable Object> values = new ArrayList<>(40);
        values.add(task.id);
        addReadiness(values, task);
        Collections.addAll(values, task.lane(), task.definition.notBefore);
        addProgress(values, task);
        addDefinition(values, task.definition);
        Collections.addAll(values, task.createdAt, task.definition.createdFrom);
        return values.toArray();
    }

    static @Nullable Object[] readiness(TaskRow task) {
        List<@Nullable Object> values = new ArrayList<>(11);
        addReadiness(values, task);
        values.add(task.id);
        return values.toArray();
    }

    static @Nullable Object[] state(TaskRow task) {
        List<@Nullable Object> values = new ArrayList<>(17);
        addReadiness(values, task);
        addProgress(values, task);
        values.add(task.id);
        return values.toArray();
    }

    static @Nullable Object[] definition(TaskRow task) {
        List<@Nullable Object> values = new ArrayList<>();
        Collections.addAll(values, task.lane(), task.definition.notBefore);
        addDefinition(values, task.definition);
        values.add(task.id);
        return values.toArray();
    }

    private static void addReadiness(List<@Nullable Object> values, TaskRow task) {
        Collections.addAll(values, task.status().toString(), task.version, task.parentCount, task.openParents);
        Collections.addAll(values, task.brokenParents, task.retryAt, task.readyAt, task.archived, task.updatedAt);
        values.add(task.finishedAt);
    }

    private static void addProgress(List<@Nullable Object> values, TaskRow task) {
        Collections.addAll(values, task.attempts, task.runCount, task.freeReturns);
        Collections.addAll(values, task.workspaceHost, task.lastError, task.result);
    }

    private static void addDefinition(List<@Nullable Object> values, Definition task) {
        Collections.addAll(values, task.priority, !task.command.isEmpty(), task.key, task.batch, task.maxAttempts);
        Collections.addAll(values, task.backoffMillis, task.timeoutMillis, task.review, task.workspace);
        Collections.addAll(values, NameList.encode(task.labels), NameList.encode(task.resources), task.title, task.cwd);
        Collections.addAll(values, FlatJson.array(task.command), FlatJson.object(task.env), task.verify);
        Collections.addAll(values, task.body, task.payload);
    }

    private static Map<String, String> env(@Nullable String json) {
        if (json == null) {
            return Map.of();
        }
        Map<String, String> env = new TreeMap<>();
        FlatJson.readObject(json).forEach((name, value) -> env.put(name, value.toString()));
        return Collections.unmodifiableMap(env);
    }

    private static String update(String columns) {
        return "UPDATE tasks SET " + columns.replace(",", " = ?,") + " = ?";
    }
}
