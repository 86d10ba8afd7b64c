package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.Dialect;

/**
 * SQLite's {@link Dialect}. One writer runs at a time, so there is nothing to lock, and events become visible in the
 * order of their ids.
 */
final class SqliteDialect implements Dialect {
    private final BoardConnection connection;

    SqliteDialect(BoardConnection connection) {
        this.connection = connection;
    }

    @Override
    public boolean writersOverlap() {
        return false;
    }

    @Override
    public String forUpdate() {
        return "";
    }

    @Override
    public String forUpdateSkipLocked() {
        return "";
    }

    @Override
    public void lock(String name) {}

    @Override
    public long[] nextIds(IdKind kind, int count) {
        long last = connection.number(
                kind == IdKind.TASK
                        ? "SELECT max(task_id_floor, coalesce((SELECT max(id) FROM tasks), 0)) FROM board"
                        : "SELECT max(run_id_floor, coalesce((SELECT max(id) FROM runs), 0)) FROM board");
        long[] ids = new long[count];
        for (int i = 0; i < count; i++) {
            ids[i] = last + 1 + i;
        }
        return ids;
    }

    @Override
    public int counterShard() {
        return 0;
    }

    @Override
    public void beforeEvents() {}

    @Override
    public long eventHorizon() {
        return connection.number("SELECT max(id) FROM events");
    }
}
