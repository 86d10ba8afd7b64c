package io.kanban.internal.store.postgres.statements;

import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.store.DefinitionJson;
import io.kanban.internal.store.fast.KeyTable;
import io.kanban.internal.store.fast.Sql;

/** The one statement that stores an {@link ArrivingTask} and reserves its key, in a caller's transaction. */
public final class ArrivalInsert {
    private final String boardId;
    private final String wake;
    private final String withKey;
    private final String withoutKey;

    /** @param channel holds only letters, digits and underscores */
    public ArrivalInsert(SchemaNames names, String boardId, String channel) {
        this.boardId = boardId;
        wake = "CASE WHEN pg_try_advisory_xact_lock(" + names.id("arrivals") + "::oid::int,"
                + " (date_part('epoch', now()) * 100)::bigint::bit(31)::int) THEN pg_notify('" + channel + "', '') END";
        String newId = "nextval(" + names.id("task_ids") + ")";
        String ifBoardIsAsSeen = " FROM " + names.table("board") + " WHERE board_id = ? AND lanes_stamp = ?";
        String insert = "INSERT INTO " + names.table("arriving_tasks")
                + " (created_at, actor, definition, id) SELECT ?, ?, ?, ";
        String answer = " RETURNING id, " + wake;
        withoutKey = insert + newId + ifBoardIsAsSeen + answer;
        // Above READ COMMITTED, a key that the snapshot cannot see would spoil the transaction.
        withKey = "WITH reserved AS (INSERT INTO " + names.table("task_keys") + " SELECT ?, " + newId + ifBoardIsAsSeen
                + " AND current_setting('transaction_isolation') = 'read committed'"
                + " ON CONFLICT DO NOTHING RETURNING task_id) " + insert + "task_id FROM reserved" + answer;
    }

    /**
     * An expression that has the board's waiters woken at the commit. NOTIFY holds a database-wide lock until its commit
     * is synced. If every caller sent one, their commits would take turns. So of the open transactions that began in the
     * same hundredth of a second, only one does. A waiter that it wakes too early for the others' tasks finds them when
     * it next polls.
     */
    public String wake() {
        return wake;
    }

    /** Returns the task's new id, or 0 if the case is not the simple one and nothing was stored. */
    public long run(Sql sql, ArrivingTask task, long lanesStamp) {
        String key = task.definition().key;
        if (key != null && key.length() > KeyTable.LONGEST_WHOLE) {
            return 0;
        }
        String definition = DefinitionJson.encode(task.definition());
        return key == null
                ? sql.number(withoutKey, task.createdAt(), task.actor(), definition, boardId, lanesStamp)
                : sql.number(withKey, key, boardId, lanesStamp, task.createdAt(), task.actor(), definition);
    }
}
