package io.kanban.internal.store.fast;

import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code task_keys}, in which a key is reserved before a task is stored with it. Only a board that can have
 * {@linkplain io.kanban.internal.model.ArrivingTask arriving tasks} has it. On any other, changing it does nothing.
 */
public final class KeyTable {
    /** A key of up to this many characters is stored as it is. */
    public static final int LONGEST_WHOLE = 500;

    /** What is stored for the column {@code key}. It is part of the format, and its script has the same expression. */
    public static final String SHORT_KEY = "CASE WHEN length(key) <= " + LONGEST_WHOLE + " THEN key ELSE left(key, "
            + LONGEST_WHOLE + ") || encode(sha256(convert_to(key, 'UTF8')), 'hex') END";

    private static final String INSERT = "INSERT INTO task_keys SELECT " + SHORT_KEY + ", id FROM ";

    private final Sql sql;
    private final boolean exists;

    public KeyTable(Transaction transaction) {
        sql = Sql.of(transaction);
        exists = transaction.dialect().writersOverlap() && transaction.format() >= Arrival.FORMAT;
    }

    /** A key that is taken makes the statement fail. One that an open transaction has reserved makes it wait. */
    public void reserve(List<TaskRow> tasks) {
        if (exists) {
            List<@Nullable Object[]> rows = new ArrayList<>();
            for (TaskRow task : tasks) {
                if (task.definition.key != null) {
                    rows.add(Sql.row(task.definition.key, task.id));
                }
            }
            sql.insert(INSERT + "(", rows, ") AS given (key, id)");
        }
    }

    /** For a board whose tasks were copied in. */
    public void reserveAll() {
        if (exists) {
            sql.update(INSERT + "tasks WHERE key IS NOT NULL");
        }
    }

    /** Frees the keys that these tasks' rows have, so call it before they are changed or removed. */
    public void free(Collection<Long> taskIds) {
        if (exists) {
            sql.updateIn(
                    "DELETE FROM task_keys WHERE short_key = ANY (ARRAY(SELECT " + SHORT_KEY
                            + " FROM tasks WHERE id IN (?*) AND key IS NOT NULL))",
                    taskIds);
        }
    }

    /** The ids of the tasks that have these keys, whether they have arrived or not. */
    public Map<String, Long> owners(Collection<String> keys) {
        Map<String, Long> ids = new HashMap<>();
        sql.listIn(
                        "SELECT key, task_id FROM unnest(ARRAY[?*]::text[]) AS key,"
                                + " LATERAL (SELECT task_id FROM task_keys WHERE short_key = " + SHORT_KEY
                                + " OFFSET 0) owner",
                        row -> Map.entry(row.getString(1), row.getLong(2)),
                        keys)
                .forEach(entry -> ids.put(entry.getKey(), entry.getValue()));
        return ids;
    }
}
