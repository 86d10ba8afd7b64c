package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.store.fast.KeyTable;
import java.util.List;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Checks the reserved keys of a board on PostgreSQL. One without its task could never be used again. */
interface KeyInvariantDao {
    default List<String> faults() {
        return hasTable() ? mismatches() : List.of();
    }

    @SqlQuery("SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'task_keys')")
    boolean hasTable();

    @SqlQuery(
            "SELECT CASE WHEN t.id IS NULL THEN 'task_keys reserves a key for task ' || k.task_id || ', which does not have it'"
                    + " ELSE 'task_keys lacks the key of task ' || t.id END"
                    + " FROM task_keys k FULL JOIN (SELECT id, " + KeyTable.SHORT_KEY
                    + " AS short_key FROM tasks WHERE key IS NOT NULL) t"
                    + " ON t.id = k.task_id AND t.short_key = k.short_key"
                    + " WHERE k.task_id IS NULL OR (t.id IS NULL AND NOT EXISTS (SELECT FROM arriving_tasks WHERE id = k.task_id))"
                    + " LIMIT " + Invariants.EXAMPLES)
    List<String> mismatches();
}
