package io.kanban.internal.maintenance.search;

import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.TaskFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Reads the text of tasks for the search index, in groups that are small enough to hold in memory. */
final class TaskTextReader {
    private static final long MOST_BYTES = 8 << 20;

    private static final String SIZES = "SELECT id, " + TaskFilter.TEXT_BYTES
            + " + COALESCE((SELECT SUM(octet_length(text)) FROM comments WHERE task_id = tasks.id), 0)"
            + " AS bytes FROM tasks WHERE id IN (<ids>)";

    /** Comments are the only text of a task that has no limit in all, so the index takes the newest that fit. */
    private static final String COMMENTS = "SELECT task_id, text FROM comments WHERE id IN (SELECT id FROM ("
            + "SELECT id, SUM(bytes) OVER (PARTITION BY task_id ORDER BY id DESC) AS bytes_since FROM ("
            + "SELECT id, task_id, octet_length(text) AS bytes FROM comments WHERE task_id IN (<ids>)) sized) summed"
            + " WHERE bytes_since <= " + MOST_BYTES + ") ORDER BY task_id, id";

    private static final String TEXTS =
            "SELECT id, title, key, batch, labels, body, result, last_error, command, payload"
                    + " FROM tasks WHERE id IN (<ids>) ORDER BY id";

    private TaskTextReader() {}

    /** Splits the tasks that exist into groups whose text is of a size to hold in memory. */
    static List<List<Long>> groups(Transaction board, Collection<Long> ids) {
        List<List<Long>> groups = new ArrayList<>();
        long bytes = MOST_BYTES;
        for (Map.Entry<Long, Long> task :
                query(board, SIZES, ids, (row, context) -> Map.entry(row.getLong("id"), row.getLong("bytes")))) {
            if (bytes >= MOST_BYTES) {
                groups.add(new ArrayList<>());
                bytes = 0;
            }
            groups.get(groups.size() - 1).add(task.getKey());
            bytes += task.getValue();
        }
        return groups;
    }

    /** The documents to index for these tasks, which must be one of {@link #groups}. */
    static List<IndexDao.Document> read(Transaction board, List<Long> ids) {
        Map<Long, StringBuilder> comments = new HashMap<>();
        for (Map.Entry<Long, String> comment : query(
                board, COMMENTS, ids, (row, context) -> Map.entry(row.getLong("task_id"), row.getString("text")))) {
            comments.computeIfAbsent(comment.getKey(), id -> new StringBuilder())
                    .append(comment.getValue())
                    .append('\n');
        }
        return query(
                board,
                TEXTS,
                ids,
                (row, context) -> new IndexDao.Document(
                        row.getLong("id"),
                        joined(row.getString("title")),
                        joined(row.getString("key"), row.getString("batch"), row.getString("labels")),
                        joined(
                                row.getString("body"),
                                row.getString("result"),
                                row.getString("last_error"),
                                comments.get(row.getLong("id")),
                                String.join(" ", FlatJson.readArray(row.getString("command"))),
                                row.getString("payload"))));
    }

    /** No id may come twice. */
    private static <T> List<T> query(Transaction board, String query, Collection<Long> ids, RowMapper<T> mapper) {
        LongSummaryStatistics range = ids.stream().mapToLong(Long::longValue).summaryStatistics();
        // Binding each id takes longer than reading its task, and a first reading mostly meets ids without a gap.
        if (!ids.isEmpty() && range.getMax() - range.getMin() + 1 == ids.size()) {
            return board.handle()
                    .createQuery(query.replace("IN (<ids>)", "BETWEEN :first AND :last"))
                    .bind("first", range.getMin())
                    .bind("last", range.getMax())
                    .map(mapper)
                    .list();
        }
        return KeySlices.query(
                ids,
                slice -> board.handle()
                        .createQuery(query)
                        .bindList("ids", slice)
                        .map(mapper)
                        .list());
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
