package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.kanban.Board;
import io.kanban.BoardUnusableException;
import io.kanban.Kanban;
import io.kanban.TaskQuery;
import io.kanban.TryLaterException;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.fast.Sql;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FailoverTest extends PostgresTestBase {
    private static PostgresCluster old;

    @BeforeAll
    static void startCluster() {
        old = PostgresCluster.start();
    }

    @AfterAll
    static void stopCluster() {
        if (old != null) {
            old.close();
        }
    }

    @AfterEach
    void takeWritesAgain() {
        old.setReadOnly(false);
    }

    @Override
    PostgresCluster cluster() {
        return old;
    }

    @Test
    void writersReadersAndWaitersFollowTheNewPrimary() throws Exception {
        board().tasks().create(task("before"));
        PostgresCluster standby = closing(old.startStandby());
        String url = both(old.url(schema), standby);
        Board writer = closing(at(url).patience(LONG).open());
        Board reader = closing(at(url).open());
        Board anyHost = closing(at(url + "&target_session_attrs=any").open());
        Board waiter = closing(at(url).open());
        Wakeups wakeups = BoardInternals.of(waiter).wakeups();
        wakeups.generation();
        eventually(() -> listens(old));
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(both(old.jdbcUrl(), standby) + "&targetServerType=primary&hostRecheckSeconds=0");
        pool.setMaximumPoolSize(2);
        Board pooled =
                closing(Kanban.at(pool, schema).environment(environment()).open());

        old.setReadOnly(true);
        Future<Long> during =
                inBackground(() -> writer.tasks().create(task("during")).id());
        eventually(() -> !notices.isEmpty() || during.isDone());
        standby.promote();

        long id = get(during);
        assertEquals("during", reader.tasks().get(id).title());
        anyHost.tasks().create(task("any"));
        pooled.tasks().create(task("pooled"));
        assertEquals(4, waiter.tasks().list(TaskQuery.all()).count());
        eventually(() -> listens(standby));
        long seen = wakeups.generation();
        writer.tasks().create(task("after"));
        wakeups.await(seen, LONG);
        assertNotEquals(seen, wakeups.generation());
        assertEquals(List.of("before"), query("SELECT title FROM tasks"));
    }

    @Test
    void anOnlyServerThatStopsTakingWritesIsStillReadAndIsWaitedFor() {
        Board board =
                closing(at(old.url(schema)).patience(Duration.ofMillis(300)).openOrCreate());
        long id = board.tasks().create(task("before")).id();
        old.setReadOnly(true);
        String message = assertThrows(
                        TryLaterException.class, () -> board.tasks().create(task("during")))
                .getMessage();
        assertTrue(message.contains("read-only"), message);
        assertEquals("before", board.tasks().get(id).title());
        Board late = closing(at(old.url(schema)).open());
        assertEquals(
                "read_only",
                assertThrows(BoardUnusableException.class, () -> late.tasks().create(task("late")))
                        .code());
        old.setReadOnly(false);
        board.tasks().create(task("after"));
        assertEquals(List.of("before", "after"), query("SELECT title FROM tasks ORDER BY id"));
    }

    @Test
    void targetSessionAttrsChoosesTheHost() throws IOException {
        board();
        PostgresCluster standby = closing(old.startStandby());
        Map<String, PostgresCluster> chosen = Map.of(
                "any",
                old,
                "read-write",
                old,
                "primary",
                old,
                "read-only",
                standby,
                "standby",
                standby,
                "prefer-standby",
                standby);
        chosen.forEach((target, server) ->
                assertEquals(server.port(), portOf(both(old.url(schema), standby), target), target));
        assertEquals(old.port(), portOf(both(standby.url(schema), old), "primary"));
        assertEquals(standby.port(), portOf(both(standby.url(schema), old), "any"));
        assertEquals(old.port(), portOf(old.url(schema), "prefer-standby"));
        assertThrows(TryLaterException.class, () -> portOf(standby.url(schema), "read-write"));
    }

    private long portOf(String url, String target) {
        return store(url + "&target_session_attrs=" + target, Duration.ZERO)
                .read(tx -> Sql.of(tx).number("SELECT inet_server_port()"));
    }

    private static boolean listens(PostgresCluster server) {
        return !server.query("SELECT 1 FROM pg_stat_activity WHERE query LIKE 'LISTEN %'")
                .isEmpty();
    }

    private static String both(String url, PostgresCluster second) {
        return url.replace("/postgres?", ",127.0.0.1:" + second.port() + "/postgres?");
    }
}
