package io.kanban.internal.store.dao;

import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.Condition;
import io.kanban.internal.store.fast.RunTable;
import io.kanban.internal.store.fast.TaskColumns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tasks that a {@link TaskQuery} matches. */
public final class TaskFilter {
    /** An expression for the size of a task's row, counting each column that can be large. */
    public static final String TEXT_BYTES = Stream.of(
                    "body", "payload", "result", "last_error", "command", "env", "verify", "labels", "resources")
            .map(column -> "coalesce(octet_length(" + column + "), 0)")
            .collect(Collectors.joining(" + "));

    private static final int PAGE_ROWS = 1_024;
    private static final long PAGE_BYTES = 8 << 20;

    /** Repeats the condition of the index {@code tasks_aside}, without which SQLite will not use it. */
    private static final String ASIDE = "status <> 'ready' AND status <> 'running' AND status <> 'done'";

    /** Takes the time. */
    private static final String SEEN_STATUS =
            "CASE WHEN status = 'todo' AND ready_at <= ? THEN 'ready' ELSE status END";

    private static final String RUNNING = "id IN (SELECT task_id FROM runs WHERE " + RunTable.HOLDING + ")";

    private static final String STUCK = "WITH RECURSIVE stuck (id) AS ("
            + "SELECT id FROM tasks WHERE status IN ('triage', 'blocked', 'review') AND " + ASIDE
            + " UNION SELECT child_id FROM stuck JOIN edges ON parent_id = stuck.id"
            + " JOIN tasks child ON child.id = child_id AND child.status = 'todo') ";

    private final Sql sql;
    private final TaskQuery query;
    private final long now;

    public TaskFilter(Transaction transaction, TaskQuery query, long now) {
        this.sql = transaction.sql();
        this.query = query;
        this.now = now;
    }

    /** The ids of the next matches after {@code cursor} (0 at the start): as many as are safe to load at once. */
    public List<Long> page(long cursor, long most) {
        boolean falling = query.isNewestFirst();
        long from = cursor == 0 && falling ? Long.MAX_VALUE : cursor;
        for (List<Long> slice : slices()) {
            Condition where = where(slice).and(falling ? "id < ?" : "id > ?", from);
            List<long[]> sized = sql.list(
                    "SELECT id, " + TEXT_BYTES + " FROM tasks WHERE "
                            + where.text() + (falling ? " ORDER BY id DESC" : " ORDER BY id")
                            + " LIMIT " + Math.min(most, PAGE_ROWS),
                    row -> new long[] {row.getLong(1), row.getLong(2)},
                    where.values());
            List<Long> ids = new ArrayList<>();
            long bytes = 0;
            for (int i = 0; i < sized.size() && bytes < PAGE_BYTES; i++) {
                ids.add(sized.get(i)[0]);
                bytes += sized.get(i)[1];
            }
            if (!ids.isEmpty()) {
                return ids;
            }
        }
        return List.of();
    }

    /** The ids of the first matches that are ready, in the order of claims. The query's own ids are not used. */
    public List<Long> queue() {
        // These terms let the index on ready_at keep the finished tasks out of the sort.
        Condition where = where(List.of())
                .and("status IN ('ready', 'todo') AND ready_at IS NOT NULL AND " + SEEN_STATUS + " = 'ready'", now);
        return sql.list(
                "SELECT id FROM tasks WHERE " + where.text() + " ORDER BY priority DESC, id LIMIT " + query.limit(),
                row -> row.getLong(1),
                where.values());
    }

    public Map<TaskStatus, Long> count() {
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        for (List<Long> slice : slices()) {
            Condition where = where(slice);
            sql.list(
                            "SELECT " + SEEN_STATUS + ", count(*) FROM tasks WHERE " + where.text() + " GROUP BY 1",
                            row -> Map.entry(TaskColumns.status(row.getString(1)), row.getLong(2)),
                            where.valuesAfter(now))
                    .forEach(count -> counts.merge(count.getKey(), count.getValue(), Long::sum));
        }
        return counts;
    }

    /** The first match from this id on that runs, is ready or waits only for time; 0 if there is none. */
    public long firstMoving(long fromId) {
        return first("", "id >= ? AND (status || '' = 'running' OR ready_at + 0 IS NOT NULL)", fromId);
    }

    /** Whether a match waits for parents, none of which is stuck behind a person. */
    public boolean anyWaitingForWork() {
        String todo = "status || '' = 'todo'";
        return first("", todo) != 0 && first(STUCK, todo + " AND id NOT IN (SELECT id FROM stuck)") != 0;
    }

    private long first(String prefix, String term, Object... values) {
        for (List<Long> slice : slices()) {
            Condition where = where(slice).and(term, values);
            long id = sql.number(
                    prefix + "SELECT id FROM tasks WHERE " + where.text() + " ORDER BY id LIMIT 1", where.values());
            if (id != 0) {
                return id;
            }
        }
        return 0;
    }

    private Condition where(List<Long> ids) {
        Condition where = new Condition(query.includesArchived() ? "1 = 1" : "archived = 0");
        where.andIn("id", ids).andIn("lane", query.lanes());
        query.batch().ifPresent(batch -> where.and("batch = ?", batch));
        query.labels().forEach(label -> where.and(NameList.contains("labels"), NameList.needle(label)));
        Set<TaskStatus> statuses = query.statuses();
        if (!statuses.isEmpty()) {
            String names = statuses.stream().map(status -> "'" + status + "'").collect(Collectors.joining(", "));
            where.and(SEEN_STATUS + " IN (" + names + ")", now);
        }
        // An index helps with one status only: with several, each page would sort all of their rows.
        if (statuses.equals(Set.of(TaskStatus.RUNNING))) {
            where.and(RUNNING);
        } else if (statuses.size() == 1
                && !statuses.contains(TaskStatus.READY)
                && !statuses.contains(TaskStatus.DONE)) {
            where.and("status = '" + statuses.iterator().next() + "' AND " + ASIDE);
        }
        return where;
    }

    /** The query's ids in its order, a statement's worth at a time; one empty slice if it is not limited by id. */
    private List<List<Long>> slices() {
        Optional<List<Long>> named = query.ids();
        if (named.isEmpty()) {
            return List.of(List.of());
        }
        List<Long> ids = new ArrayList<>(named.get());
        ids.sort(query.isNewestFirst() ? Comparator.<Long>reverseOrder() : Comparator.<Long>naturalOrder());
        List<List<Long>> slices = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += PAGE_ROWS) {
            slices.add(ids.subList(from, Math.min(ids.size(), from + PAGE_ROWS)));
        }
        return slices;
    }
}
