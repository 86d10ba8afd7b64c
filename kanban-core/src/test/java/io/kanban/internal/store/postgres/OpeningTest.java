package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest extends PostgresTestBase {
    @Test
    void eachWayToFailHasItsOwnError() {
        String url = cluster.url(schema);
        assertFails("no_board", at(url)::open);
        assertFails("no_database", at(url.replace("/postgres?", "/absent?"))::openOrCreate);
        assertFails("wrong_password", at(url.replace("@", "x@"))::openOrCreate);
        assertFails("no_password", at(cluster.urlWithoutPassword(schema))::openOrCreate);
        assertFails("invalid_input", at(url).journalMode("wal")::openOrCreate);
        cluster.query("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0");
        assertFails("unusable", at(url.replace("/postgres?", "/latin?"))::openOrCreate);
        query("CREATE SCHEMA " + schema + "; CREATE TABLE tasks (theirs int)");
        assertFails("schema_in_use", at(url)::openOrCreate);
        assertEquals(List.of("tasks"), query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://u:se/cret@127.0.0.1/db",
                "postgresql://u:1/secret@127.0.0.1/db",
                "postgresql://u:1?secret@127.0.0.1/db",
                "postgresql://u:secret%@127.0.0.1/db",
                "postgresql://u:secret",
                "postgresql://127.0.0.1/db?passwd=secret",
                "postgresql://u:secret@127.0.0.1:70000/db",
                "postgresql://u:secret@%2Ftmp/db",
                "postgresql://u:secret@127.0.0.1/db?sslmode=maybe",
                "postgresql://u:secret@127.0.0.1/db?schema=",
                "postgresql://u:secret@127.0.0.1/db?pool_size=0",
                "postgresql://u:secret@127.0.0.1/db?schema=pg_catalog"
            })
    void aBadUrlIsRefusedWithoutBeingQuoted(String url) {
        String trace = trace(assertThrows(InvalidInputException.class, () -> new ServerUrl(url, Map.of())));
        assertFalse(trace.contains("cret"), trace);
    }

    @Test
    void aLocationIsCompleteAndHoldsNoPassword() {
        ServerUrl url =
                new ServerUrl("postgres://me%40corp:p@s+s%2F@[::1],b:6/my%20db?schema=a%26b", Map.of("PGPORT", "7"));
        assertEquals("p@s+s/", url.password());
        assertEquals("postgresql://me%40corp@[::1]:7,b:6/my%20db?schema=a%26b", url.location());
        assertEquals(url.location(), new ServerUrl(url.location(), Map.of()).location());
        assertEquals(
                "postgresql://u@h:5432/d",
                new ServerUrl(
                                "postgresql://?password=x&schema=kanban",
                                Map.of("PGHOST", "h", "PGUSER", "u", "PGDATABASE", "d"))
                        .location());
    }

    @Test
    void thePasswordComesFromTheFirstPlaceThatHasOne() throws IOException {
        String url = cluster.urlWithoutPassword(schema);
        Path pgpass = Files.writeString(
                temporary.resolve(".pgpass"),
                "# comment\n*:1:*:*:other\n127.0.0.1:" + cluster.port() + ":*:kanban:\\" + cluster.password()
                        + "\n*:*:*:*:late\n");
        Files.setPosixFilePermissions(pgpass, PosixFilePermissions.fromString("rw-r--r--"));
        assertFails("no_password", at(url)::openOrCreate);
        assertTrue(notices.get(0).contains("chmod 600"));
        Files.setPosixFilePermissions(pgpass, PosixFilePermissions.fromString("rw-------"));
        assertEquals(url, closing(at(url).openOrCreate()).location());
        assertFails("wrong_password", at(url, "PGPASSWORD", "wrong")::open);
        closing(at(cluster.url(schema), "PGPASSWORD", "wrong").open());

        Files.delete(pgpass);
        String passfile = Files.writeString(temporary.resolve("passfile"), cluster.password() + "\n")
                .toString();
        closing(at(url, "KANBAN_BOARD", url, "KANBAN_PASSFILE", passfile, "PGPASSWORD", "the task's own")
                .open());
        assertFails(
                "no_password",
                at(url, "KANBAN_BOARD", url.replace("kanban@", "other@"), "KANBAN_PASSFILE", passfile)::open);
    }

    @Test
    void aUserNeedsOnlyASchemaOfItsOwn() {
        cluster.query("CREATE ROLE " + schema + " LOGIN PASSWORD 'plain'");
        String url = cluster.urlWithoutPassword(schema).replace("kanban@", schema + ":plain@");
        assertFails("access_denied", at(url)::openOrCreate);
        cluster.query("CREATE SCHEMA " + schema + " AUTHORIZATION " + schema);
        Board board = closing(at(url).openOrCreate());
        board.tasks().create(task("t"));
        assertEquals(1, board.events().since(0).count());
    }

    @Test
    void boardsShareADatabaseButNotTasksOrState() {
        String state = temporary.resolve("state").toString();
        Board one = closing(at(cluster.url(schema), "KANBAN_STATE_DIR", state).openOrCreate());
        Board odd = closing(at(cluster.url(ServerUrl.encode("A \"b\"; c'?")), "KANBAN_STATE_DIR", state)
                .openOrCreate());
        assertEquals(1, one.tasks().create(task("one")).id());
        assertEquals(1, odd.tasks().create(task("odd")).id());
        assertEquals(1, odd.events().since(0).count());
        assertEquals(Path.of(state), boardLocation(one).stateDirectory());
        assertNotEquals(boardLocation(one).logs(), boardLocation(odd).logs());
        assertEquals(
                boardLocation(one).hostId(),
                boardLocation(closing(at(cluster.url(schema), "KANBAN_STATE_DIR", state)
                                .open()))
                        .hostId());
        BoardLocation byDefault = boardLocation(board());
        assertEquals(
                temporary.resolve(".local/state/kanban"),
                byDefault.stateDirectory().getParent());
        assertNotEquals(boardLocation(one).hostId(), byDefault.hostId());
    }

    @Test
    void aBoardThatChangesUnderAnOpenProcessIsRefused() {
        Board board = board();
        query("UPDATE board_format SET format = format + 1");
        assertFails("format_too_new", () -> board.tasks().create(task("t")));
        assertFails("format_too_new", this::board);
        assertEquals(List.of(), query("SELECT id FROM tasks"));
        query("DROP SCHEMA " + schema + " CASCADE");
        assertFails("damaged", board::stats);
        board();
        assertFails("board_replaced", () -> board.tasks().create(task("t")));
        board.close();
        assertFails("closed", board::stats);
    }

    @Test
    void theLongestKeyFitsAndStaysUnique() {
        Board board = board();
        StringBuilder key = new StringBuilder();
        new Random(1).ints(1024, 0x4E00, 0x9FFF).forEach(key::appendCodePoint);
        NewTask task = NewTask.titled("t").key(key.toString()).build();
        long id = board.tasks().create(task).id();
        assertEquals(id, board.tasks().create(task).id());
        assertTrue(board.tasks()
                .create(task.toBuilder().key(key.substring(0, 1023) + "x").build())
                .created());
    }

    @Test
    void leasesFollowTheServersClock() {
        ServerClock clock = new ServerClock();
        assertFalse(clock.adjust(ServerClock.timer(), Duration.ofDays(900).toNanos() / 1_000));
        assertEquals(900, Duration.ofMillis(clock.millis()).toDays());
        String now = "SELECT " + ServerClock.MICROS + " / 1000";
        long before = Long.parseLong(query(now).get(0));
        Board board = board();
        board.tasks().create(task("t"));
        long started = board.claims()
                .claim(ClaimRequest.any())
                .orElseThrow()
                .run()
                .startedAt()
                .toEpochMilli();
        assertTrue(before <= started && started <= Long.parseLong(query(now).get(0)));
    }

    @Test
    void theCallersOnlyConnectionServesTheBoardAndComesBackUnchanged() throws Exception {
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(cluster.jdbcUrl());
        pool.setMaximumPoolSize(1);
        pool.setAutoCommit(false);
        try (Board board = Kanban.at(pool, schema).environment(environment()).openOrCreate()) {
            assertEquals(cluster.urlWithoutPassword(schema), board.location());
            Wakeups wakeups = BoardInternals.of(board).wakeups();
            wakeups.await(wakeups.generation(), LONG);
            long id = board.tasks().create(task("t")).id();
            board.tasks().attach(id, "a", new byte[] {0, 1});
            assertArrayEquals(new byte[] {0, 1}, board().tasks().attachmentContent(id, "a"));
        }
        try (Connection connection = pool.getConnection();
                PreparedStatement settings = connection.prepareStatement(
                        "SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('application_name', 'extra_float_digits')"
                                + " UNION ALL SELECT pg_listening_channels()")) {
            assertFalse(connection.getAutoCommit());
            assertFalse(settings.executeQuery().next());
        }
    }

    private static BoardLocation boardLocation(Board board) {
        return BoardInternals.of(board).boardLocation();
    }

    private void assertFails(String code, Executable call) {
        KanbanException failure = assertThrows(KanbanException.class, call);
        assertEquals(code, failure.code(), failure.getMessage());
        assertFalse(trace(failure).contains(cluster.password()));
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
