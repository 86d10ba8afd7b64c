package io.kanban.benchmark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;

/** The least that SQLite must do for a durable queue: one table of ids and states, with no index and no history. */
final class BareQueue implements TaskQueue {
    private static final int AT_ONCE = 500;

    private final PreparedStatement insert;
    private final PreparedStatement advance;
    private long created;
    private volatile long completed;

    BareQueue(String file) throws SQLException {
        Connection connection = Databases.sqlite(file).getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE jobs (id INTEGER PRIMARY KEY, state INTEGER NOT NULL)");
        }
        insert = connection.prepareStatement("WITH RECURSIVE ids (id) AS (SELECT ? + 1 UNION ALL"
                + " SELECT id + 1 FROM ids WHERE id < ?) INSERT INTO jobs SELECT id, 0 FROM ids");
        advance = connection.prepareStatement("UPDATE jobs SET state = state + 1 WHERE id > ? AND id <= ?");
    }

    @Override
    public synchronized void cycle() {
        fill(1);
        work(1, () -> {});
    }

    @Override
    public void fill(int count) {
        commit(insert, created, count);
        created += count;
    }

    @Override
    public AutoCloseable startWorkers(Runnable handler) {
        AtomicBoolean closed = new AtomicBoolean();
        new Thread(() -> {
                    while (!closed.get() && !isDrained()) {
                        work(AT_ONCE, handler);
                    }
                })
                .start();
        return () -> closed.set(true);
    }

    @Override
    public boolean isDrained() {
        return completed == created;
    }

    private void work(int most, Runnable handler) {
        long before = completed;
        int claimed = commit(advance, before, most);
        for (int i = 0; i < claimed; i++) {
            handler.run();
        }
        completed = before + commit(advance, before, most);
    }

    private static int commit(PreparedStatement statement, long afterId, int count) {
        try {
            statement.setLong(1, afterId);
            statement.setLong(2, afterId + count);
            return statement.executeUpdate();
        } catch (SQLException failed) {
            throw new IllegalStateException(failed);
        }
    }
}
