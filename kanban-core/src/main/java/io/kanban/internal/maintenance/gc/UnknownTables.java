package io.kanban.internal.maintenance.gc;

import io.kanban.internal.maintenance.support.Catalog;
import io.kanban.internal.maintenance.support.DynamicRows;
import io.kanban.internal.maintenance.support.KeySlices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tables in a board's database that are no part of its format, such as a user's own. A clean-up deletes nothing from
 * them, so it has to keep the tasks that their foreign keys need, and to say where rows of removed tasks may be left.
 */
final class UnknownTables {
    private final List<Catalog.TaskReference> references = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();

    UnknownTables(Catalog catalog, int format) {
        List<String> tables = catalog.undeclaredTables(format);
        if (!tables.isEmpty()) {
            catalog.taskReferences().stream()
                    .filter(key -> tables.contains(key.tableName()))
                    .forEach(references::add);
        }
        for (String table : tables) {
            if (catalog.columns(table).containsKey("task_id")
                    && references.stream().noneMatch(key -> key.tableName().equals(table))) {
                notices.add("the table " + table + " is no part of format " + format
                        + ", so it keeps any rows of the removed tasks");
            }
        }
    }

    /** Those of the tasks that the database would refuse to delete, with the reason. */
    Map<Long, String> tasksToKeep(RemovalDao rows, Set<Long> tasks) {
        Map<Long, String> kept = new HashMap<>();
        for (Catalog.TaskReference key : references) {
            if (key.preventsRemoval()) {
                KeySlices.query(
                                tasks,
                                slice -> rows.referencedAmong(
                                        DynamicRows.quoted(key.tableName()),
                                        DynamicRows.quoted(key.columnName()),
                                        slice))
                        .forEach(id -> kept.put(id, "a row of the table " + key.tableName() + " refers to it"));
            }
        }
        return kept;
    }

    /** One for each table that has a column {@code task_id}, but no foreign key to remove its rows. */
    List<String> notices() {
        return notices;
    }
}
