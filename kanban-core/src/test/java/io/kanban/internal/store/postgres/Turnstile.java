package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;

/** Stops the next write that inserts into a table, inside the server, until the test lets it go on. */
final class Turnstile implements AutoCloseable {
    private final PostgresTestBase test;
    private final Connection holder;

    Turnstile(PostgresTestBase test, String table) throws SQLException {
        this.test = test;
        int key = test.schema.hashCode();
        test.query(
                "DROP SEQUENCE IF EXISTS passers; DROP FUNCTION IF EXISTS turnstile CASCADE; CREATE SEQUENCE passers;"
                        + " CREATE FUNCTION turnstile() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
                        + " IF nextval('passers') = 1 THEN PERFORM pg_advisory_xact_lock(" + key
                        + "); END IF; RETURN NULL; END $$;"
                        + " CREATE TRIGGER turnstile BEFORE INSERT ON " + table + " EXECUTE FUNCTION turnstile()");
        holder = test.cluster.connect();
        try (Statement statement = holder.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(" + key + ")");
        }
    }

    /** Starts the write, and returns once it stands at the turnstile. */
    <T> Future<T> hold(Callable<T> write) {
        Future<T> result = test.inBackground(write);
        PostgresTestBase.eventually(() -> waiting() == 1 || result.isDone());
        assertFalse(result.isDone(), "the write did not reach the turnstile");
        return result;
    }

    /** How many connections wait for a lock. */
    int waiting() throws SQLException {
        try (Statement statement = holder.createStatement();
                ResultSet row = statement.executeQuery("SELECT count(*) FROM pg_locks WHERE NOT granted")) {
            row.next();
            return row.getInt(1);
        }
    }

    void open() throws SQLException {
        holder.close();
    }

    @Override
    public void close() throws SQLException {
        open();
    }
}
