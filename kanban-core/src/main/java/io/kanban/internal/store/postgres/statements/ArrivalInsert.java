package io.kanban.internal.store.postgres.statements;

import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.TaskColumns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The one statement that adds a task and its arrival in a caller's transaction, and returns the task's id. Most of a new
 * task's columns are null or zero, and every parameter costs both the driver and the server time. So those values are
 * written into the text, and there is one text for each pattern of them.
 */
public final class ArrivalInsert {
    /** A program has a few kinds of task. One that has more than this has its texts built again. */
    private static final int MOST_TEXTS = 64;

    private final TaskColumns columns = TaskColumns.of(Store.FORMAT);
    private final Map<Pattern, String> texts = new ConcurrentHashMap<>();
    private final SchemaNames names;
    private final String boardId;
    private final String wake;

    /** A statement and its parameters. */
    public record Bound(String text, List<Object> values) {}

    /** The positions of the columns that are null, and of those that are zero. */
    private record Pattern(BitSet nulls, BitSet zeroes, boolean keyed) {}

    /** @param channel holds only letters, digits and underscores */
    public ArrivalInsert(SchemaNames names, String boardId, String channel) {
        this.names = names;
        this.boardId = boardId;
        wake = "CASE WHEN pg_try_advisory_xact_lock(" + names.id("arrivals") + "::oid::int,"
                + " (date_part('epoch', now()) * 100)::bigint::bit(31)::int) THEN pg_notify('" + channel + "', '') END";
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

    public Bound of(TaskRow task, long lanesStamp, String actor) {
        @Nullable Object[] row = columns.all(task);
        Pattern pattern = new Pattern(new BitSet(), new BitSet(), task.definition.key != null);
        List<Object> values = new ArrayList<>(row.length);
        // The first column is the id, which the server gives.
        for (int column = 1; column < row.length; column++) {
            Object value = row[column];
            if (value == null) {
                pattern.nulls().set(column);
            } else if (value.equals(false) || (value instanceof Number number && number.longValue() == 0)) {
                pattern.zeroes().set(column);
            } else {
                values.add(value);
            }
        }
        Collections.addAll(values, boardId, lanesStamp, actor);
        if (texts.size() > MOST_TEXTS) {
            texts.clear();
        }
        return new Bound(texts.computeIfAbsent(pattern, this::text), values);
    }

    private String text(Pattern pattern) {
        List<String> all = columns.names();
        StringJoiner values = new StringJoiner(", ").add("nextval(" + names.id("task_ids") + ")");
        for (int column = 1; column < all.size(); column++) {
            values.add(pattern.nulls().get(column) ? "NULL" : pattern.zeroes().get(column) ? "0" : "?");
        }
        // Above READ COMMITTED, a key that the snapshot cannot see would spoil the transaction.
        String unlessTaken = " AND current_setting('transaction_isolation') = 'read committed'"
                + " ON CONFLICT (left(key, 500), hashtextextended(key, 0)) WHERE length(key) > 0 DO NOTHING";
        return "WITH task AS (INSERT INTO " + names.table("tasks") + " (" + String.join(", ", all) + ")"
                + " SELECT " + values + " FROM " + names.table("board") + ", " + names.table("board_format")
                + " WHERE board_id = ? AND lanes_stamp = ? AND format = " + Store.FORMAT
                + (pattern.keyed() ? unlessTaken : "") + " RETURNING id)"
                + " INSERT INTO " + names.table("arrivals") + " (task_id, kind, actor)"
                + " SELECT id, '" + Arrival.TASK + "', ? FROM task RETURNING task_id, " + wake;
    }
}
