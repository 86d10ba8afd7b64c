package io.kanban;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;

class OutboxTest {
    @TempDir
    Path directory;

    private Board board;
    private Outbox outbox;
    private Connection connection;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyWhatWasCommittedArrivesWhole(boolean onServer) throws Exception {
        open(onServer);
        NewTask full = NewTask.titled("naïve \"quoted\"\n😀")
                .key("full")
                .batch("night")
                .type("mail")
                .priority(-3)
                .labels(List.of("a,b", "c"))
                .command(List.of("echo", "", "x y"))
                .env("NAME", "two\nlines")
                .payload("")
                .timeout(Duration.ofSeconds(5))
                .notBefore(Instant.parse("2030-01-01T00:00:00Z"))
                .review(true)
                .after("first")
                .build();
        outbox.within(connection).create(NewTask.titled("rolled back").build());
        connection.rollback();
        List<CreatedTask> answers = outbox.within(connection)
                .createAll(List.of(full, NewTask.titled("first").key("first").build()));
        outbox.within(connection).signal("night/full", "go", "now");
        assertEquals("night/full", answers.get(0).key().orElseThrow());
        assertThrows(ConflictException.class, answers.get(0)::id);
        connection.commit();

        assertEquals(2, outbox.relay(board));
        assertEquals(2, tasks());
        CreatedTask again = board.tasks().create(full);
        assertFalse(again.created() || again.differs());
        assertFalse(board.tasks().signal(again.id(), "go", null));
        assertEquals(0, rows());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRelayThatDiesBeforeItDeletesDoublesNothing(boolean onServer) throws Exception {
        open(onServer);
        IntStream.range(0, 450)
                .forEach(i ->
                        outbox.within(connection).create(NewTask.titled("same").build()));
        run("CREATE TABLE undeleted AS SELECT * FROM kanban_outbox");
        assertEquals(450, outbox.relay(board));
        run("INSERT INTO kanban_outbox SELECT * FROM undeleted");

        assertEquals(450, outbox.relay(board));
        assertEquals(450, tasks());
    }

    @Test
    void aRefusedRowStaysWithItsReasonAndHoldsUpNoOther() throws Exception {
        open(false);
        outbox.within(connection)
                .create(NewTask.titled("orphan").after("absent").build());
        outbox.within(connection).create(NewTask.titled("fine").build());
        run("INSERT INTO kanban_outbox (id, retry_at, content) VALUES ('1', 0, 'typed by hand')");

        assertEquals(1, outbox.relay(board));
        assertEquals(2, outbox.refused());
        assertEquals(1, count("SELECT count(*) FROM kanban_outbox WHERE error LIKE '%no task ''absent''%'"));

        board.tasks().create(NewTask.titled("absent").key("absent").build());
        run("UPDATE kanban_outbox SET retry_at = 1");
        assertEquals(1, outbox.relay(board));
        assertEquals(3, tasks());
    }

    @Test
    void twoRelaysInTheBackgroundCreateEachTaskOnce() throws Exception {
        open(true);
        try (Outbox.Relay one = outbox.startRelay(board, Duration.ofDays(1));
                Outbox.Relay other = outbox.startRelay(board, Duration.ofDays(1))) {
            for (int i = 0; i < 30; i++) {
                outbox.within(connection).create(NewTask.titled("mail").build());
                connection.commit();
                one.wake();
                other.wake();
            }
            await().atMost(Duration.ofMinutes(1)).until(() -> rows() == 0);
        }
        assertEquals(30, tasks());
    }

    @Test
    void aMissingTableIsNamed() throws Exception {
        open(false);
        run("DROP TABLE kanban_outbox");

        assertTrue(assertThrows(KanbanException.class, () -> outbox.relay(board))
                .getMessage()
                .contains("kanban_outbox"));
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
        board.close();
    }

    private void open(boolean onServer) throws SQLException {
        board = Kanban.openOrCreate(directory.resolve("board"));
        DataSource source = onServer ? server() : file();
        outbox = Outbox.in(source);
        outbox.createTable();
        outbox.createTable();
        connection = source.getConnection();
        connection.setAutoCommit(false);
    }

    private DataSource file() {
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + directory.resolve("application.db"));
        return source;
    }

    private static DataSource server() {
        PostgresCluster cluster = PostgresCluster.shared();
        String schema = cluster.newSchema();
        cluster.query("CREATE SCHEMA " + schema);
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(cluster.jdbcUrl() + "&currentSchema=" + schema);
        return source;
    }

    private long tasks() {
        return board.tasks().list(TaskQuery.builder().build()).count();
    }

    private long rows() throws SQLException {
        return count("SELECT count(*) FROM kanban_outbox");
    }

    private long count(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        } finally {
            connection.commit();
        }
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        connection.commit();
    }
}
