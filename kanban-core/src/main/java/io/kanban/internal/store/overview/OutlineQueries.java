package io.kanban.internal.store.overview;

import io.kanban.TaskStatus;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Reads outlines of tasks. The SQL is built at run time, since it depends on the board's format and on a {@link TaskSet}. */
public final class OutlineQueries {
    private static final String SEEN =
            "CASE WHEN t.status = 'todo' AND t.ready_at <= :now THEN 'ready' ELSE t.status END";

    private static final int IDS_A_STATEMENT = 500;

    public record RunTimes(
            long task,
            long start,
            @Nullable Long end,
            @Nullable String outcome) {}

    public record Dependency(long parent, long child) {}

    /** How many tasks of a set have each status, and their lowest and highest ids. */
    public record Tally(Map<TaskStatus, Long> counts, long first, long last) {
        public long size() {
            return counts.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    private final Handle handle;
    private final boolean hasFlows;
    private final long now;
    private final Dialect dialect;
    private long horizon = -1;

    public OutlineQueries(Transaction transaction, long now) {
        this.handle = transaction.handle();
        this.hasFlows = transaction.format() >= 2;
        this.now = now;
        this.dialect = transaction.dialect();
    }

    /** The transaction sees every event up to this one. */
    long horizon() {
        if (horizon < 0) {
            horizon = handle.createQuery("SELECT coalesce(max(id), 0) FROM events WHERE id <= :horizon")
                    .bind("horizon", dialect.eventHorizon())
                    .mapTo(long.class)
                    .one();
        }
        return horizon;
    }

    /** The size of a set, counted up to {@code most}. */
    long count(TaskSet set, int most) {
        return handle.createQuery(
                        "SELECT count(*) FROM (SELECT 1 FROM " + set.source() + " LIMIT " + most + ") counted")
                .bindMap(set.values())
                .mapTo(long.class)
                .one();
    }

    /** Those of any number of tasks that are in the set, by their ids. */
    Map<Long, OutlineRow> among(TaskSet set, List<Long> ids) {
        Map<Long, OutlineRow> found = new HashMap<>();
        for (int from = 0; from < ids.size(); from += IDS_A_STATEMENT) {
            select(set.source() + " AND " + set.id() + " IN (<ids>)")
                    .bindMap(set.values())
                    .bindList("ids", ids.subList(from, Math.min(ids.size(), from + IDS_A_STATEMENT)))
                    .map((row, context) -> outline(row))
                    .forEach(row -> found.put(row.id(), row));
        }
        return found;
    }

    /** Up to about a thousand tasks, in the order of the ids given. */
    public List<OutlineRow> byIds(List<Long> ids) {
        if (ids.isEmpty()) {
            return List.of();
        }
        Map<Long, OutlineRow> found = new HashMap<>();
        select("tasks t WHERE t.id IN (<ids>)")
                .bindList("ids", ids)
                .map((row, context) -> outline(row))
                .forEach(row -> found.put(row.id(), row));
        return ids.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    /** With no statuses, the tasks may have any. */
    public List<OutlineRow> page(TaskSet set, Set<TaskStatus> statuses, long after, int most) {
        String names = statuses.stream().map(status -> "'" + status + "'").collect(Collectors.joining(", "));
        return select(set.source() + " AND " + set.id() + " > :after"
                        + (statuses.isEmpty() ? "" : " AND " + SEEN + " IN (" + names + ")")
                        + " ORDER BY " + set.id() + " LIMIT " + most)
                .bindMap(set.values())
                .bind("after", after)
                .map((row, context) -> outline(row))
                .list();
    }

    public Tally tally(TaskSet set) {
        Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
        long[] ends = {Long.MAX_VALUE, 0};
        handle.createQuery("SELECT " + SEEN + ", count(*), min(t.id), max(t.id) FROM " + set.source() + " GROUP BY 1")
                .bindMap(set.values())
                .bind("now", now)
                .reduceResultSet(counts, (all, row, context) -> {
                    all.put(ColumnValues.status(row.getString(1)), row.getLong(2));
                    ends[0] = Math.min(ends[0], row.getLong(3));
                    ends[1] = Math.max(ends[1], row.getLong(4));
                    return all;
                });
        return new Tally(counts, ends[0], ends[1]);
    }

    /**
     * The cells of a cell's matrix. A file's tasks get their ids in order, so these are the tasks on both sides of it in
     * its batch, as far as their keys begin alike. That needs no search by key, for which PostgreSQL has no index.
     */
    public TaskSet cellsWith(OutlineRow cell) {
        String key = Objects.requireNonNull(cell.key());
        int batchName = key.length() - Objects.requireNonNull(cell.ownKey()).length();
        Map<String, Object> values = new HashMap<>();
        String inBatch = "1 = 1";
        if (cell.batch() != null) {
            inBatch = "t.batch = :batch";
            values.put("batch", cell.batch());
        }
        String other = "SELECT t.id FROM tasks t WHERE " + inBatch
                + " AND (t.key IS NULL OR substr(t.key, 1, length(:prefix)) <> :prefix OR t.key NOT LIKE '%]')";
        values.putAll(handle.createQuery(
                        "SELECT coalesce((" + other + " AND t.id < :id ORDER BY t.id DESC LIMIT 1), 0)," + " coalesce(("
                                + other + " AND t.id > :id ORDER BY t.id LIMIT 1), " + Long.MAX_VALUE + ")")
                .bindMap(values)
                .bind("prefix", key.substring(0, key.indexOf('[', batchName) + 1))
                .bind("id", cell.id())
                .map((row, context) -> Map.of("low", row.getLong(1), "high", row.getLong(2)))
                .one());
        return new TaskSet("tasks t WHERE " + inBatch + " AND t.id > :low AND t.id < :high", "t.id", values);
    }

    /** Those dependencies among a few hundred tasks that accept any outcome. */
    public Set<Dependency> anyOutcome(Collection<Dependency> dependencies) {
        if (dependencies.isEmpty()) {
            return Set.of();
        }
        return handle.createQuery("SELECT parent_id, child_id FROM edges WHERE must_succeed = 0"
                        + " AND child_id IN (<children>) AND parent_id + 0 IN (<parents>)")
                .bindList(
                        "parents",
                        dependencies.stream().map(Dependency::parent).distinct().toList())
                .bindList(
                        "children",
                        dependencies.stream().map(Dependency::child).distinct().toList())
                .map((row, context) -> new Dependency(row.getLong(1), row.getLong(2)))
                .set();
    }

    /** The runs of a batch's tasks in a range of ids. */
    public List<RunTimes> runs(String batch, long first, long last) {
        return inRange("r.task_id, r.started_at, r.ended_at, r.outcome", "runs r ON r.task_id", batch, first, last)
                .map((row, context) -> {
                    String outcome = row.getString(4);
                    return new RunTimes(
                            row.getLong(1), row.getLong(2), outcome == null ? null : row.getLong(3), outcome);
                })
                .list();
    }

    /** What a batch's tasks in a range of ids depend on, if they have run. */
    public List<Dependency> dependencies(String batch, long first, long last) {
        return inRange("e.parent_id, e.child_id", "edges e ON e.child_id", batch, first, last)
                .map((row, context) -> new Dependency(row.getLong(1), row.getLong(2)))
                .list();
    }

    private Query inRange(String columns, String join, String batch, long first, long last) {
        return handle.createQuery("SELECT " + columns + " FROM tasks t JOIN " + join + " = t.id"
                        + " WHERE t.batch = :batch AND t.run_count > 0 AND t.id BETWEEN :first AND :last")
                .bind("batch", batch)
                .bind("first", first)
                .bind("last", last);
    }

    private Query select(String source) {
        String flows = hasFlows
                ? "t.flow, t.spawner_id, CASE WHEN t.spawner_id IS NULL THEN 0"
                        + " WHEN EXISTS (SELECT 1 FROM subtasks WHERE task_id = t.id) THEN 0 ELSE 1 END"
                : "0, 0, 0";
        return handle.createQuery("SELECT t.id, " + SEEN + ", substr(t.title, 1, 200), substr(t.last_error, 1, 400),"
                        + " t.key, t.batch, t.parent_count, " + flows + ", t.archived, t.run_count, t.created_at,"
                        + " coalesce(t.finished_at, t.updated_at) FROM " + source)
                .bind("now", now);
    }

    private static OutlineRow outline(ResultSet row) throws SQLException {
        return new OutlineRow(
                row.getLong(1),
                ColumnValues.status(row.getString(2)),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6),
                row.getLong(7) > 0,
                (row.getInt(8) & FlowState.USED) != 0,
                row.getLong(9),
                row.getInt(10) != 0,
                row.getInt(11) != 0,
                row.getInt(12) > 0,
                row.getLong(13),
                row.getLong(14));
    }
}
