package io.kanban.internal.store.schema;

import static io.kanban.internal.store.schema.Table.Kind.CONTENT;
import static io.kanban.internal.store.schema.Table.Kind.DERIVED;
import static io.kanban.internal.store.schema.Table.Kind.IDENTITY;
import static io.kanban.internal.store.schema.Table.Kind.TRANSIENT;

import java.util.List;

/**
 * Every table of a board, declared once. Copying, recovery, clean-up and the doctor all work from this list, so a new
 * table needs only an entry here beside its SQL. {@code TablesTest} compares the list with the real schemas.
 */
public final class Tables {
    /** A table comes after those that its foreign keys refer to. */
    private static final List<Table> ALL = List.of(
            Table.of("board", 1, IDENTITY, "singleton"),
            Table.of("board_format", 1, IDENTITY).onServerOnly(),
            Table.of("lanes", 1, CONTENT, "name"),
            Table.of("resources", 1, CONTENT, "name"),
            Table.of("tasks", 1, CONTENT, "id").idsFrom("task_ids", "task_id_floor"),
            Table.of("edges", 1, CONTENT, "parent_id", "child_id").ownedByTask("parent_id", "child_id"),
            Table.of("runs", 1, CONTENT, "id").ownedByTask("task_id").idsFrom("run_ids", "run_id_floor"),
            Table.of("events", 1, CONTENT, "id").ownedByTask("task_id").idsFrom("event_ids"),
            Table.of("comments", 1, CONTENT, "id").ownedByTask("task_id").idsFrom("comment_ids"),
            Table.of("attachments", 1, CONTENT, "task_id", "name").ownedByTask("task_id"),
            Table.of("counters", 1, DERIVED, "lane", "status", "shard"),
            Table.of("rate_starts", 2, CONTENT, "limiter", "number"),
            Table.of("resource_users", 2, DERIVED, "resource", "holding", "task"),
            Table.of("task_groups", 2, DERIVED, "id"),
            Table.of("reopenings", 2, DERIVED, "id"),
            Table.of("dispatchers", 1, TRANSIENT, "host_id"),
            Table.of("receipts", 1, TRANSIENT, "writer").onServerOnly(),
            Table.of("merges", 2, CONTENT, "task_id").ownedByTask("task_id"),
            Table.of("flows", 2, CONTENT, "task_id").ownedByTask("task_id"),
            Table.of("subtasks", 2, CONTENT, "task_id").ownedByTask("task_id", "spawner_id"),
            Table.of("flow_steps", 2, CONTENT, "task_id", "name").ownedByTask("task_id"),
            Table.of("flow_waits", 2, CONTENT, "task_id", "name", "number").ownedByTask("task_id"),
            Table.of("flow_signals", 2, CONTENT, "task_id", "name").ownedByTask("task_id"),
            Table.of("flow_progress", 2, CONTENT, "task_id").ownedByTask("task_id"),
            Table.of("schedules", 2, CONTENT, "name"),
            Table.of("firings", 2, CONTENT, "schedule", "scheduled_at"),
            Table.of("hooks", 2, CONTENT, "name"),
            Table.of("arrivals", 2, TRANSIENT, "id")
                    .ownedByTask("task_id")
                    .idsFrom("arrival_ids")
                    .onServerOnly(),
            Table.of("arriving_tasks", 2, TRANSIENT, "id").onServerOnly(),
            Table.of("task_keys", 2, DERIVED, "short_key")
                    .ownedByTask("task_id")
                    .onServerOnly(),
            Table.of("workers", 2, TRANSIENT, "id"),
            Table.of("upgrades", 2, IDENTITY, "to_format"));

    private Tables() {}

    /** The tables that a board of this format has on PostgreSQL, in an order in which they can be filled. */
    public static List<Table> onServer(int format) {
        return ALL.stream().filter(table -> table.since() <= format).toList();
    }

    /** The tables that every board of this format has, in an order in which they can be filled. */
    public static List<Table> of(int format) {
        return onServer(format).stream().filter(table -> !table.serverOnly()).toList();
    }

    /** The tables of this format that hold the users' work and settings, in an order in which they can be filled. */
    public static List<Table> content(int format) {
        return of(format).stream().filter(table -> table.kind() == CONTENT).toList();
    }

    /** The tables of this format whose rows are removed with a task. */
    public static List<Table> ownedByTasks(int format) {
        return of(format).stream()
                .filter(table -> !table.taskColumns().isEmpty())
                .toList();
    }
}
