package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.zaxxer.hikari.HikariDataSource;
import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.fast.Sql;
import io.kanban.testing.PgBouncer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

class PgBouncerTest extends PostgresTestBase {
    @Test
    void boardsThatShareServerConnectionsDoEachTaskOnce() throws Exception {
        String url = bouncer("default_pool_size = 3").through(cluster.url(schema));
        List<Future<Board>> boards = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            boards.add(inBackground(() -> work(closing(at(url).openOrCreate()))));
        }
        for (Future<Board> board : boards) {
            get(board);
        }
        assertEquals(32, board().stats().counts().get(TaskStatus.DONE));
        assertEquals(List.of("32"), query("SELECT count(*) FROM runs"));
    }

    @Test
    void aWaiterIsWokenAndNothingIsLeftInTheServersSession() throws Exception {
        PgBouncer bouncer = bouncer("default_pool_size = 1");
        Board board = closing(at(bouncer.through(cluster.url(schema))).openOrCreate());
        Wakeups wakeups = BoardInternals.of(board).wakeups();
        Board other = board();
        for (int round = 0; round < 3; round++) {
            long before = wakeups.generation();
            other.tasks().create(task("t"));
            wakeups.await(before, Duration.ofSeconds(20));
            assertNotEquals(before, wakeups.generation());
        }
        work(board);
        assertNoSessionState(bouncer);
    }

    @Test
    void aCallersCommitWakesAWaiterAndPreparesNoStatement() throws Exception {
        PgBouncer bouncer = bouncer("default_pool_size = 1");
        Board board = closing(at(bouncer.through(cluster.url(schema))).openOrCreate());
        Wakeups wakeups = BoardInternals.of(board).wakeups();
        Connection caller = closing(DriverManager.getConnection(bouncer.through(cluster.jdbcUrl())));
        caller.setAutoCommit(false);

        // More rounds than the driver needs to start preparing statements. Nothing else calls the board meanwhile.
        for (int round = 0; round < 7; round++) {
            long before = wakeups.generation();
            board.tasks().within(caller).create(task("t"));
            caller.commit();
            wakeups.await(before, Duration.ofSeconds(20));
            assertNotEquals(before, wakeups.generation());
        }

        assertEquals(7, board.stats().counts().get(TaskStatus.READY));
        assertEquals(5, caller.unwrap(PGConnection.class).getPrepareThreshold());
        try (Statement statement = caller.createStatement();
                ResultSet left =
                        statement.executeQuery("SELECT FROM pg_prepared_statements WHERE statement ~ 'tasks'")) {
            assertFalse(left.next());
        }
    }

    @Test
    void theCallersPoolNeedsNoSettingAndKeepsItsOwn() throws Exception {
        PgBouncer bouncer = bouncer("default_pool_size = 1");
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(bouncer.through(cluster.jdbcUrl()));
        pool.setMaximumPoolSize(1);
        work(closing(Kanban.at(pool, schema).environment(environment()).openOrCreate()));
        assertNoSessionState(bouncer);
        try (Connection connection = pool.getConnection()) {
            assertEquals(5, connection.unwrap(PGConnection.class).getPrepareThreshold());
        }
    }

    @Test
    void aDirectConnectionKeepsItsPreparedStatements() {
        String count = "SELECT count(*) FROM pg_prepared_statements";
        assertNotEquals(0L, store().<Long>read(tx -> Sql.of(tx).number(count)));
    }

    @Test
    void itsRefusalsAreToldApartFromAnOutage() throws IOException {
        for (String method : List.of("md5", "scram-sha-256", "plain")) {
            PgBouncer bouncer = bouncer("auth_type = " + method);
            String url = bouncer.through(cluster.url(schema));
            assertFails("wrong_password", url.replace("@", "x@"));
            assertFails("wrong_password", url.replace("//kanban", "//unknown"));
            assertFails("no_password", bouncer.through(cluster.urlWithoutPassword(schema)));
            assertFails("no_database", url.replace("/postgres?", "/absent?"));
            assertFails("no_database", url.replace("/postgres?", "/dropped?"));
            assertFails("connection_refused", url + "&options=-cjit%3Doff");
        }
        assertFails("unusable", bouncer("pool_mode = statement").through(cluster.url(schema)));
        String full = bouncer("max_client_conn = 1").through(cluster.url(schema));
        closing(at(full).openOrCreate());
        assertFails("busy", full);
    }

    private PgBouncer bouncer(String... settings) throws IOException {
        return closing(new PgBouncer(cluster, settings));
    }

    private static Board work(Board board) {
        for (int i = 0; i < 8; i++) {
            long id = board.tasks().create(task("t")).id();
            board.tasks().attach(id, "a", new byte[] {0, 1});
            assertArrayEquals(new byte[] {0, 1}, board.tasks().attachmentContent(id, "a"));
            board.claims()
                    .complete(board.claims().claimTask(id, ClaimRequest.any()).ref(), null);
            assertNotEquals(0, board.events().latestId());
        }
        return board;
    }

    /** The pooler has one connection to the server, so this sees the session that the board used. */
    private void assertNoSessionState(PgBouncer bouncer) throws SQLException {
        try (Connection connection = DriverManager.getConnection(bouncer.through(cluster.jdbcUrl()));
                Statement statement = connection.createStatement();
                ResultSet left = statement.executeQuery("""
                        SELECT statement FROM pg_prepared_statements UNION ALL SELECT pg_listening_channels()
                        UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
                        UNION ALL SELECT name FROM pg_settings WHERE source = 'session'
                        AND name NOT IN ('application_name', 'TimeZone', 'DateStyle', 'client_encoding')""")) {
            assertFalse(left.next(), left.getRow() > 0 ? left.getString(1) : "");
        }
    }

    private void assertFails(String code, String url) {
        KanbanException failure = assertThrows(KanbanException.class, at(url).patience(Duration.ZERO)::openOrCreate);
        assertEquals(code, failure.code(), failure.getMessage());
    }
}
