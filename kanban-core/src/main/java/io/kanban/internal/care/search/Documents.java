package io.kanban.internal.care.search;

import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads tasks' text from the board, in pieces of bounded size. */
final class Documents {
    private static final long MOST_BYTES = 8 << 20;

    private static final String SIZES =
            "SELECT id, COALESCE(octet_length(body), 0) + COALESCE(octet_length(payload), 0)"
                    + " + COALESCE(octet_length(result), 0) + COALESCE(octet_length(last_error), 0)"
                    + " + COALESCE((SELECT SUM(octet_length(text)) FROM comments WHERE task_id = tasks.id), 0)"
                    + " FROM tasks WHERE id IN (?*)";

    private Documents() {}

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
                "SELECT task_id, text FROM comments WHERE task_id IN (?*) ORDER BY task_id, id",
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
        return Words.indexable(text.toString());
    }
}
