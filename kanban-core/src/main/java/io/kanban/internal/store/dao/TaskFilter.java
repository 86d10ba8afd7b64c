package io.kanban.internal.store.dao;

import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.RunColumns;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Finds and counts the tasks that a {@link TaskQuery} matches. */
public final class TaskFilter {
    /** An expression for the size of a task's row, counting each column that can be large. */
    public static final String TEXT_BYTES = Stream.of(
                    "body", "payload", "result", "last_error", "command", "env", "verify", "labels", "resources")
            .map(column -> "coalesce(octet_length(" + column + "), 0)")
            .collect(Collectors.joining(" + "));

    private static final int PAGE_ROWS = 1_024;
    static final long PAGE_BYTES = 8 << 20;

    /** Repeats the condition of the index {@code tasks_aside}, without which SQLite will not use it. */
    private static final String ASIDE = "status <> 'ready' AND status <> 'running' AND status <> 'done'";

    /** The status that users see: a todo task whose time has come is ready before any claim has stored that. */
    static final String SEEN_STATUS = "CASE WHEN status = 'todo' AND ready_at <= :now THEN 'ready' ELSE status END";

    /** The task is suspended until its subtasks end, with no timeout. Like a child, it goes on only if they do. */
    private static final String HELD_BY_SUBTASKS =
            "((flow & " + FlowState.AWAITS_SUBTASKS + ") > 0 AND wake_at = " + FlowState.NEVER + ")";

    private static final String RUNNING = "id IN (SELECT task_id FROM runs WHERE " + RunColumns.HOLDING + ")";

    private static final String NEEDS_A_PERSON = "WITH RECURSIVE stuck (id) AS ("
            + "SELECT id FROM tasks WHERE status IN ('triage', 'blocked', 'review') AND " + ASIDE;

    private static final String STUCK = NEEDS_A_PERSON
            + " UNION SELECT child_id FROM stuck JOIN edges ON parent_id = stuck.id"
            + " JOIN tasks child ON child.id = child_id AND child.status = 'todo') ";

    /** It also goes from a subtask to its spawner. PostgreSQL allows only one recursive SELECT, so that takes both ways. */
    private static final String STUCK_WITH_SUBTASKS = NEEDS_A_PERSON
            + " UNION SELECT held.id FROM stuck CROSS JOIN (SELECT 0 AS up UNION ALL SELECT 1) way"
            + " LEFT JOIN edges ON way.up = 0 AND parent_id = stuck.id"
            + " LEFT JOIN subtasks s ON way.up = 1 AND s.task_id = stuck.id"
            + " JOIN tasks held ON held.id = coalesce(child_id, s.spawner_id) WHERE CASE way.up WHEN 0 THEN held.status = 'todo'"
            + " ELSE " + HELD_BY_SUBTASKS + " OR (held.status = 'done' AND s.awaited = 0) END) ";

    /** {@code firstReadyAt} means something only for ready tasks. */
    public record LaneGroup(String lane, TaskStatus status, long tasks, long firstReadyAt) {}

    private record Match(long id, long bytes) {}

    private final Handle handle;
    private final TaskQuery query;
    private final long now;
    private final int format;

    public TaskFilter(Transaction transaction, TaskQuery query, long now) {
        this.handle = transaction.handle();
        this.query = query;
        this.now = now;
        this.format = transaction.format();
    }

    /** The ids of the next matches after {@code cursor} (0 at the start): as many as are safe to load at once. */
    public List<Long> page(long cursor, long most) {
        for (List<Long> slice : slices()) {
            List<Match> matches = pageQuery(slice, "SELECT id, " + TEXT_BYTES + " AS bytes FROM ", cursor, most)
                    .map((row, context) -> new Match(row.getLong("id"), row.getLong("bytes")))
                    .list();
            List<Long> ids = new ArrayList<>();
            long bytes = 0;
            for (int i = 0; i < matches.size() && bytes < PAGE_BYTES; i++) {
                ids.add(matches.get(i).id());
                bytes += matches.get(i).bytes();
            }
            if (!ids.isEmpty()) {
                return ids;
            }
        }
        return List.of();
    }

    Query pageQuery(List<Long> slice, String selectFrom, long cursor, long most) {
        boolean falling = query.isNewestFirst();
        return where(slice)
                .and(falling ? "id < :from" : "id > :from")
                .bind("from", cursor == 0 && falling ? Long.MAX_VALUE : cursor)
                .bind("now", now)
                .query(
                        handle,
                        selectFrom + "tasks",
                        "ORDER BY id" + (falling ? " DESC" : "") + " LIMIT " + Math.min(most, PAGE_ROWS));
    }

    /** About how many bytes each of a few hundred tasks takes when it is loaded. */
    public static Map<Long, Long> bytesOf(Transaction transaction, List<Long> ids) {
        return transaction
                .handle()
                .createQuery("SELECT id, " + TEXT_BYTES + " AS bytes FROM tasks WHERE id IN (<ids>)")
                .bindList("ids", ids)
                .map((row, context) -> new Match(row.getLong("id"), row.getLong("bytes")))
                .collect(Collectors.toMap(Match::id, Match::bytes));
    }

    /** Those of a few hundred tasks that match. The query's own ids are not used. */
    public List<Long> among(List<Long> ids) {
        return ids.isEmpty()
                ? List.of()
                : where(ids)
                        .query(handle, "SELECT id FROM tasks", "")
                        .mapTo(long.class)
                        .list();
    }

    /** The ids of the first matches that are ready, in the order of claims. The query's own ids are not used. */
    public List<Long> queue() {
        // These terms let the index on ready_at keep the finished tasks out of the sort.
        return where(List.of())
                .and("status IN ('ready', 'todo') AND ready_at IS NOT NULL AND " + SEEN_STATUS + " = 'ready'")
                .bind("now", now)
                .query(handle, "SELECT id FROM tasks", "ORDER BY priority DESC, id LIMIT " + query.limit())
                .mapTo(long.class)
                .list();
    }

    public Map<TaskStatus, Long> count() {
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        for (List<Long> slice : slices()) {
            where(slice)
                    .bind("now", now)
                    .query(handle, "SELECT " + SEEN_STATUS + " AS seen, count(*) AS tasks FROM tasks", "GROUP BY 1")
                    .map((row, context) -> Map.entry(ColumnValues.status(row.getString("seen")), row.getLong("tasks")))
                    .forEach(count -> counts.merge(count.getKey(), count.getValue(), Long::sum));
        }
        return counts;
    }

    /** The matches by lane and by the status that users see. A pair may come more than once. */
    public List<LaneGroup> byLane() {
        String columns = "lane, " + SEEN_STATUS + " AS seen, count(*) AS tasks, min(ready_at) AS first_ready_at";
        return slices().stream()
                .flatMap(slice -> where(slice)
                        .bind("now", now)
                        .query(handle, "SELECT " + columns + " FROM tasks", "GROUP BY 1, 2")
                        .map((row, context) -> new LaneGroup(
                                row.getString("lane"),
                                ColumnValues.status(row.getString("seen")),
                                row.getLong("tasks"),
                                row.getLong("first_ready_at")))
                        .list()
                        .stream())
                .toList();
    }

    /**
     * The condition that a task runs, is ready, or waits only for time or a signal. The arithmetic keeps the planner on
     * the index that gives the order.
     */
    public static String moving(int format) {
        return "(status || '' = 'running' OR (ready_at + 0 IS NOT NULL"
                + (format < 2 ? "" : " AND NOT " + HELD_BY_SUBTASKS) + "))";
    }

    /** The first match from this id on that runs, is ready or waits only for time; 0 if there is none. */
    public long firstMoving(long fromId) {
        return first("", where -> where.and("id >= :from AND " + moving(format)).bind("from", fromId));
    }

    /** Whether a match waits for parents, none of which is stuck behind a person. */
    public boolean anyWaitingForWork() {
        String todo = "status || '' = 'todo'";
        return first("", where -> where.and(todo)) != 0
                && first(
                                format < 2 ? STUCK : STUCK_WITH_SUBTASKS,
                                where -> where.and(todo).and("id NOT IN (SELECT id FROM stuck)"))
                        != 0;
    }

    private long first(String prefix, UnaryOperator<WhereClause> narrow) {
        for (List<Long> slice : slices()) {
            Optional<Long> id = narrow.apply(where(slice))
                    .query(handle, prefix + "SELECT id FROM tasks", "ORDER BY id LIMIT 1")
                    .mapTo(long.class)
                    .findOne();
            if (id.isPresent()) {
                return id.get();
            }
        }
        return 0;
    }

    private WhereClause where(List<Long> ids) {
        WhereClause where = new WhereClause(query.includesArchived() ? "1 = 1" : "archived = 0");
        where.andIn("id", ids).andIn("lane", query.lanes());
        if (format >= 2) {
            where.andIn("type", query.types());
        } else if (!query.types().isEmpty()) {
            where.and("1 = 0");
        }
        query.batch().ifPresent(batch -> where.and("batch = :batch").bind("batch", batch));
        int labels = 0;
        for (String label : query.labels()) {
            String name = "label" + labels++;
            where.and(NameList.contains("labels", ":" + name)).bind(name, NameList.needle(label));
        }
        Set<TaskStatus> statuses = query.statuses();
        if (!statuses.isEmpty()) {
            String names = statuses.stream().map(status -> "'" + status + "'").collect(Collectors.joining(", "));
            where.and(SEEN_STATUS + " IN (" + names + ")").bind("now", now);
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
    List<List<Long>> slices() {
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
