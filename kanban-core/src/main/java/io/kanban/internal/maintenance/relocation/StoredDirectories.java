package io.kanban.internal.maintenance.relocation;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.LaneWriter;
import io.kanban.internal.store.fast.LaneTable;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads and rewrites the directories that a board's tasks and lanes name. They stay absolute paths, because every
 * release expects that.
 */
final class StoredDirectories {
    private static final int PAGE = 1_000;
    private static final int SCHEDULES_SINCE = 2;

    private StoredDirectories() {}

    private record TaskPaths(
            long id, @Nullable String cwd, @Nullable String createdFrom) {}

    /** Where the oldest task was created from. */
    static Optional<String> first(Transaction board) {
        return board.handle()
                .createQuery("SELECT COALESCE(created_from, '/') FROM tasks ORDER BY id LIMIT 1")
                .mapTo(String.class)
                .findFirst();
    }

    /** Those that tasks were created from, then tasks' own, each in the order of first use; and then the lanes' and the hooks'. */
    static List<String> all(Transaction board) {
        List<String> directories = new ArrayList<>();
        for (String query : List.of(
                "SELECT created_from FROM tasks WHERE created_from IS NOT NULL GROUP BY 1 ORDER BY MIN(id)",
                "SELECT cwd FROM tasks WHERE cwd IS NOT NULL GROUP BY 1 ORDER BY MIN(id)",
                "SELECT cwd FROM lanes WHERE cwd IS NOT NULL")) {
            directories.addAll(
                    board.handle().createQuery(query).mapTo(String.class).list());
        }
        directories.addAll(ofSchedules(board));
        if (board.format() >= HookRow.FORMAT) {
            directories.addAll(board.handle()
                    .createQuery(
                            "SELECT directory FROM hooks UNION SELECT secret_file FROM hooks WHERE secret_file IS NOT NULL")
                    .mapTo(String.class)
                    .list());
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
            try (PreparedBatch batch = board.handle()
                    .prepareBatch("UPDATE tasks SET cwd = :cwd, created_from = :createdFrom WHERE id = :id")) {
                for (TaskPaths task : affected) {
                    batch.bind("cwd", replacements.getOrDefault(task.cwd(), task.cwd()))
                            .bind("createdFrom", replacements.getOrDefault(task.createdFrom(), task.createdFrom()))
                            .bind("id", task.id())
                            .add();
                }
                batch.execute();
            }
        }
        if (board.format() >= HookRow.FORMAT) {
            HookDao hooks = board.dao(HookDao.class);
            for (HookRow hook : hooks.all()) {
                hooks.setPaths(
                        hook.name(),
                        replacements.getOrDefault(hook.directory(), hook.directory()),
                        replacements.getOrDefault(hook.secretFile(), hook.secretFile()));
            }
        }
        replaceInSchedules(board, replacements);
        LaneWriter lanes = new LaneWriter(board);
        for (LaneRow lane : new LaneTable(board).readAll().lanes().values()) {
            if (replacements.containsKey(lane.cwd)) {
                lane.cwd = replacements.get(lane.cwd);
                lanes.save(lane);
            }
        }
    }

    private static List<String> ofSchedules(Transaction board) {
        return board.format() < SCHEDULES_SINCE
                ? List.of()
                : board.handle()
                        .createQuery("SELECT created_from FROM schedules WHERE created_from IS NOT NULL"
                                + " UNION SELECT cwd FROM schedules WHERE cwd IS NOT NULL")
                        .mapTo(String.class)
                        .list();
    }

    /** A schedule's file follows too, since it is stored relative to these. */
    private static void replaceInSchedules(Transaction board, Map<String, String> replacements) {
        if (board.format() < SCHEDULES_SINCE) {
            return;
        }
        for (String column : List.of("cwd", "created_from")) {
            List<Map.Entry<String, String>> used = board.handle()
                    .createQuery("SELECT name, " + column + " FROM schedules WHERE " + column + " IS NOT NULL")
                    .map((row, context) -> Map.entry(row.getString("name"), row.getString(column)))
                    .list();
            used.stream()
                    .filter(use -> replacements.containsKey(use.getValue()))
                    .forEach(use -> board.handle()
                            .createUpdate("UPDATE schedules SET " + column + " = :directory WHERE name = :name")
                            .bind("directory", replacements.get(use.getValue()))
                            .bind("name", use.getKey())
                            .execute());
        }
    }

    private static List<TaskPaths> page(Transaction board, long after) {
        return board.handle()
                .createQuery("SELECT id, cwd, created_from FROM tasks WHERE id > :after ORDER BY id LIMIT " + PAGE)
                .bind("after", after)
                .map((row, context) ->
                        new TaskPaths(row.getLong("id"), row.getString("cwd"), row.getString("created_from")))
                .list();
    }
}
