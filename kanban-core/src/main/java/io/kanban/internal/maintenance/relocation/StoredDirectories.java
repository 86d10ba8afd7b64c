package io.kanban.internal.maintenance.relocation;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.LaneWriter;
import io.kanban.internal.store.fast.LaneTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The directories that a board's tasks and lanes name. They are absolute, as every release expects. */
final class StoredDirectories {
    private static final int PAGE = 1_000;

    private StoredDirectories() {}

    private record TaskPaths(
            long id, @Nullable String cwd, @Nullable String createdFrom) {}

    /** Where the oldest task was created from. */
    static Optional<String> first(Transaction board) {
        return board.sql()
                .first("SELECT COALESCE(created_from, '/') FROM tasks ORDER BY id LIMIT 1", row -> row.getString(1));
    }

    /** Those that tasks were created from, then tasks' own, each in the order of first use; and then the lanes'. */
    static List<String> all(Transaction board) {
        List<String> directories = new ArrayList<>();
        for (String query : List.of(
                "SELECT created_from FROM tasks WHERE created_from IS NOT NULL GROUP BY 1 ORDER BY MIN(id)",
                "SELECT cwd FROM tasks WHERE cwd IS NOT NULL GROUP BY 1 ORDER BY MIN(id)",
                "SELECT cwd FROM lanes WHERE cwd IS NOT NULL")) {
            directories.addAll(board.sql().list(query, row -> row.getString(1)));
        }
        return directories;
    }

    /** No task's version changes, because each directory is still the one that the user meant. */
    static void replace(Transaction board, Map<String, String> replacements) {
        for (List<TaskPaths> page = page(board, 0);
                !page.isEmpty();
                page = page(board, page.get(page.size() - 1).id())) {
            List<TaskPaths> affected = page.stream()
                    .filter(task ->
                            replacements.containsKey(task.cwd()) || replacements.containsKey(task.createdFrom()))
                    .toList();
            board.sql()
                    .updateEach(
                            "UPDATE tasks SET cwd = ?, created_from = ? WHERE id = ?",
                            Sql.rows(
                                    affected,
                                    task -> Sql.row(
                                            replacements.getOrDefault(task.cwd(), task.cwd()),
                                            replacements.getOrDefault(task.createdFrom(), task.createdFrom()),
                                            task.id())));
        }
        LaneWriter lanes = new LaneWriter(board);
        for (LaneRow lane : new LaneTable(board).readAll().lanes().values()) {
            if (replacements.containsKey(lane.cwd)) {
                lane.cwd = replacements.get(lane.cwd);
                lanes.save(lane);
            }
        }
    }

    private static List<TaskPaths> page(Transaction board, long after) {
        return board.sql()
                .list(
                        "SELECT id, cwd, created_from FROM tasks WHERE id > ? ORDER BY id LIMIT " + PAGE,
                        row -> new TaskPaths(row.getLong(1), row.getString(2), row.getString(3)),
                        after);
    }
}
