package io.kanban.internal.maintenance.search;

import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.dao.TaskFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads tasks' text from the board, in pieces of bounded size. */
final class TaskTextReader {
    private static final long MOST_BYTES = 8 << 20;

    private static final String SIZES = "SELECT id, " + TaskFilter.TEXT_BYTES
            + " + COALESCE((SELECT SUM(octet_length(text)) FROM comments WHERE task_id = tasks.id), 0)"
            + " FROM tasks WHERE id IN (?*)";

    /** Comments are the only text of a task that has no limit in all, so the index takes the newest that fit. */
    private static final String COMMENTS = "SELECT task_id, text FROM comments WHERE id IN (SELECT id FROM ("
            + "SELECT id, SUM(bytes) OVER (PARTITION BY task_id ORDER BY id DESC) AS bytes_since FROM ("
            + "SELECT id, task_id, octet_length(text) AS bytes FROM comments WHERE task_id IN (?*)) sized) summed"
            + " WHERE bytes_since <= " + MOST_BYTES + ") ORDER BY task_id, id";

    private TaskTextReader() {}

    /** Splits the tasks that exist into groups whose text is of a size to hold in memory. */
    static List<List<Long>> groups(Sql board, Collection<Long> ids) {
        List<List<Long>> groups = new ArrayList<>();
        long bytes = MOST_BYTES;
        for (long[] task : board.listIn(SIZES, row -> new long[] {row.getLong(1), row.getLong(2)}, ids)) {
            if (bytes >= MOST_BYTES) {
                groups.add(new ArrayList<>());
                bytes = 0;
            }
            groups.get(groups.size() - 1).add(task[0]);
            bytes += task[1];
        }
        return groups;
    }

    /** Rows for the index: id, title, names and text. */
    static List<@Nullable Object[]> read(Sql board, List<Long> ids) {
        Map<Long, StringBuilder> comments = new HashMap<>();
        board.listIn(
                COMMENTS,
                row -> comments.computeIfAbsent(row.getLong(1), id -> new StringBuilder())
                        .append(row.getString(2))
                        .append('\n'),
                ids);
        return board.listIn(
                "SELECT id, title, key, batch, labels, body, result, last_error, command, payload"
                        + " FROM tasks WHERE id IN (?*) ORDER BY id",
                row -> Sql.row(
                        row.getLong(1),
                        joined(row.getString(2)),
                        joined(row.getString(3), row.getString(4), row.getString(5)),
                        joined(
                                row.getString(6),
                                row.getString(7),
                                row.getString(8),
                                comments.get(row.getLong(1)),
                                String.join(" ", FlatJson.readArray(row.getString(9))),
                                row.getString(10))),
                ids);
    }

    private static String joined(@Nullable CharSequence... parts) {
        StringBuilder text = new StringBuilder();
        for (CharSequence part : parts) {
            if (part != null) {
                text.append(part).append('\n');
            }
        }
        return SearchTerms.indexable(text.toString());
    }
}
