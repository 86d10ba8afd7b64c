package io.kanban.internal.store.postgres;

import io.kanban.internal.model.Arrival;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** The dialect for PostgreSQL. Several writers run at once here, so each locks the rows that it bases a decision on. */
final class PostgresDialect implements Dialect {
    private static final int COUNTER_SHARDS = 16;

    private final StatementPipeline pipeline;
    private final TransactionHeader.Check check;
    private final NamedLocks locks;
    private final LongSupplier horizon;

    PostgresDialect(StatementPipeline pipeline, TransactionHeader.Check check, NamedLocks locks, LongSupplier horizon) {
        this.pipeline = pipeline;
        this.check = check;
        this.locks = locks;
        this.horizon = horizon;
    }

    @Override
    public boolean writersOverlap() {
        return true;
    }

    /** Unlike FOR UPDATE, it does not hold up the check of a foreign key, such as an event's. */
    @Override
    public String forUpdate() {
        return " FOR NO KEY UPDATE";
    }

    @Override
    public String forUpdateSkipLocked() {
        return " FOR UPDATE SKIP LOCKED";
    }

    /** One look-up for each key. It repeats the expressions and the condition of the index that keeps keys unique. */
    @Override
    public String tasksByKeys() {
        return "(SELECT DISTINCT unnest(ARRAY[?*]::text[]) AS wanted) keys, LATERAL (SELECT * FROM tasks"
                + " WHERE left(key, 500) = left(wanted, 500) AND hashtextextended(key, 0) = hashtextextended(wanted, 0)"
                + " AND length(key) > 0 AND key = wanted OFFSET 0) tasks";
    }

    @Override
    public void lock(String name) {
        locks.take(pipeline, name);
    }

    @Override
    public boolean tryLock(String name) {
        return locks.tryTake(pipeline, name);
    }

    @Override
    public long[] nextIds(IdKind kind, int count) {
        // Take no ids if the lane settings turn out to be stale: the body will run again, which would leave a gap in
        // the ids.
        List<Long> given = pipeline.list(
                (kind == IdKind.TASK ? "SELECT nextval('task_ids')" : "SELECT nextval('run_ids')")
                        + " FROM generate_series(1, ?), board WHERE lanes_stamp = coalesce(?, lanes_stamp)",
                row -> row.getLong(1),
                count,
                check.done() ? null : Long.valueOf(check.lanesStamp()));
        if (given.size() < count) {
            throw new BodyRestart();
        }
        long[] ids = new long[count];
        for (int i = 0; i < count; i++) {
            ids[i] = given.get(i);
        }
        return ids;
    }

    @Override
    public int counterShard() {
        return ThreadLocalRandom.current().nextInt(COUNTER_SHARDS);
    }

    @Override
    public void beforeEvents() {
        EventHorizon.mark(pipeline);
    }

    @Override
    public void yieldToArrivedCompletion(long taskId) {
        String query = "SELECT id FROM arrivals WHERE task_id = ? AND kind = '" + Arrival.COMPLETION + "'";
        if (check.format() >= Arrival.FORMAT && pipeline.number(query, taskId) != 0) {
            throw BodyRestart.forArrivals();
        }
    }

    @Override
    public void insistOnIndexes() {
        pipeline.later(
                "SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)");
    }

    @Override
    public void excludeWriters() {
        if (check.format() >= Arrival.FORMAT) {
            pipeline.later("LOCK TABLE arriving_tasks IN EXCLUSIVE MODE");
        }
        pipeline.later(Tables.content(check.format()).stream()
                .map(Table::name)
                .collect(Collectors.joining(", ", "LOCK TABLE ", " IN EXCLUSIVE MODE")));
    }

    @Override
    public void continueAfterStoredIds() {
        for (Table table : Tables.content(check.format())) {
            Table.Ids ids = table.ids();
            if (ids != null) {
                pipeline.later("SELECT setval('" + ids.sequence() + "', highest) FROM (SELECT greatest("
                        + table.floorColumn().orElse("0")
                        + ", (SELECT max(" + table.key().get(0) + ") FROM " + table.name()
                        + ")) AS highest FROM board) AS stored, " + ids.sequence()
                        + " WHERE highest >= last_value");
            }
        }
    }

    /** Returns only an id that is stored, because after a crash the server may reuse ids that were never stored. */
    @Override
    public long eventHorizon() {
        return pipeline.number("SELECT max(id) FROM events WHERE id <= ?", horizon.getAsLong());
    }
}
