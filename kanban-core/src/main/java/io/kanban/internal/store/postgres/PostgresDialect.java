package io.kanban.internal.store.postgres;

import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Sql;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** Writers overlap, and lock what they decide on. */
final class PostgresDialect implements Dialect {
    private static final int COUNTER_SHARDS = 16;

    private final Pipeline pipeline;
    private final LongSupplier horizon;

    PostgresDialect(Pipeline pipeline, LongSupplier horizon) {
        this.pipeline = pipeline;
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

    /** Two names with one hash share a lock, which costs only a wait. */
    @Override
    public void lock(Sql sql, String name) {
        pipeline.later("SELECT pg_advisory_xact_lock('board'::regclass::oid::int, ?)", name.hashCode());
    }

    @Override
    public long[] nextIds(Sql sql, IdKind kind, int count) {
        String query = kind == IdKind.TASK
                ? "SELECT nextval('task_ids') FROM generate_series(1, ?)"
                : "SELECT nextval('run_ids') FROM generate_series(1, ?)";
        List<Long> given = sql.list(query, row -> row.getLong(1), count);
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
    public void beforeEvents(Sql sql) {
        EventHorizon.mark(pipeline);
    }

    /** An id that is stored: after a crash, the server may give out again those that were not. */
    @Override
    public long eventHorizon(Sql sql) {
        return sql.number("SELECT max(id) FROM events WHERE id <= ?", horizon.getAsLong());
    }
}
