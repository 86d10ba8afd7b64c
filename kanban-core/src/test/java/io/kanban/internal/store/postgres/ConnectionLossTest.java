package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.TryLaterException;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionLossTest extends PostgresTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"client_encoding", "pg_backend_pid", "SHOW TRANSACTION ISOLATION", "BEGIN"})
    void theFirstConnectionMayEndAtAnyStep(String step) throws IOException {
        Relay relay = closing(new Relay(cluster.port()));
        relay.cutAt(step);
        Board board = closing(at(relay.through(cluster.url(schema))).openOrCreate());
        assertTrue(relay.hasCut());
        assertEquals(1, board.tasks().create(task("t")).id());
    }

    @Test
    void aReadLeavesAServerThatHasFallenSilent() throws Exception {
        long id = board().tasks().create(task("t")).id();
        Relay relay = closing(new Relay(cluster.port()));
        Store store = store(relay.through(cluster.url(schema)), Duration.ZERO);
        AtomicBoolean first = new AtomicBoolean(true);
        assertEquals(
                id,
                get(inBackground(() -> store.<Long>read(tx -> {
                    if (first.getAndSet(false)) {
                        relay.holdAnswers();
                    }
                    return Sql.of(tx).number("SELECT id FROM tasks");
                }))));
    }

    /** Only servers from 17 on have transaction_timeout, so a trigger raises its state. */
    @Test
    void aTransactionThatTheServerTimesOutMeansTryLater() {
        Board board = board();
        query("CREATE FUNCTION expire() RETURNS trigger LANGUAGE plpgsql AS"
                + " $$BEGIN RAISE 'terminating connection due to transaction timeout' USING ERRCODE = '25P04'; END$$;"
                + " CREATE TRIGGER expire BEFORE INSERT ON events EXECUTE FUNCTION expire()");
        String message = assertThrows(
                        TryLaterException.class, () -> board.tasks().create(task("t")))
                .getMessage();
        assertTrue(message.contains("transaction timeout"), message);
        assertEquals(List.of(), query("SELECT id FROM tasks"));
    }

    @Test
    void aFrozenClientIsDisconnectedWhateverItsApplicationName() throws Exception {
        long id = board().tasks().create(task("t")).id();
        Relay relay = closing(new Relay(cluster.port()));
        Store store = store(relay.through(cluster.url(schema)) + "&application_name=" + schema, LONG);
        AtomicBoolean first = new AtomicBoolean(true);
        Future<Long> frozen = inBackground(() -> store.write(tx -> {
            Sql.of(tx).update("UPDATE tasks SET priority = priority + 1");
            if (first.getAndSet(false)) {
                relay.holdAnswers();
                Sql.of(tx).number("SELECT 1, repeat('x', 1000000) FROM generate_series(1, 100)");
            }
            return id;
        }));
        eventually(() -> !query("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'ClientWrite'")
                .isEmpty());
        Board waiter =
                closing(at(cluster.url(schema)).patience(Duration.ofSeconds(9)).open());
        assertEquals(0, waiter.claims().claimTask(id, ClaimRequest.any()).task().priority());
        relay.cutClients();
        assertEquals(id, get(frozen));
    }
}
