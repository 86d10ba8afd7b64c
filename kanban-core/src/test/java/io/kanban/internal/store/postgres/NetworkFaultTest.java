package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Comment;
import io.kanban.CreatedTask;
import io.kanban.OutcomeUnknownException;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.TryLaterException;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NetworkFaultTest extends PostgresTestBase {
    /** It makes a client count as frozen after three seconds. */
    private static final Duration SHORT = Duration.ofSeconds(9);

    private Relay relay;
    private Board direct;

    @BeforeEach
    void open() throws IOException {
        direct = board();
        relay = new Relay(cluster.port());
    }

    @AfterEach
    void cutNetwork() throws IOException {
        relay.close();
    }

    @Test
    void aCommitWhoseAnswerIsLostIsReportedAndNotRepeated() throws Exception {
        Future<CreatedTask> create = commitWithoutAnswer(LONG);
        relay.cutClients();
        assertEquals(List.of(Long.toString(get(create).id())), query("SELECT id FROM tasks"));
    }

    @Test
    void aLostAnswerThatCannotBeLookedUpIsUnknown() throws Exception {
        Future<CreatedTask> create = commitWithoutAnswer(Duration.ofSeconds(2));
        relay.refuseNewConnections();
        relay.cutClients();
        assertInstanceOf(
                OutcomeUnknownException.class,
                assertThrows(ExecutionException.class, () -> get(create)).getCause());
    }

    @Test
    void aCommitThatWasGivenUpCannotArriveLate() throws Exception {
        Board board = relayed(LONG);
        Turnstile turnstile = closing(new Turnstile(this, "counters"));
        Future<CreatedTask> create = turnstile.hold(() -> board.tasks().create(task("once")));
        int logged = cluster.serverLog().length();
        relay.cutClients();
        long id = get(create).id();
        turnstile.open();
        eventually(() -> cluster.serverLog().substring(logged).contains("receipts_check"));
        assertEquals(List.of(Long.toString(id)), query("SELECT id FROM tasks"));
    }

    @Test
    void aClientFrozenBetweenStatementsLosesItsLocksAndStartsAgain() throws Exception {
        long id = direct.tasks().create(task("t")).id();
        Store store = store(cluster.url(schema), SHORT);
        CompletableFuture<Void> locked = new CompletableFuture<>();
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        Future<Integer> frozen = inBackground(() -> store.write(tx -> {
            int changed = Sql.of(tx).update("UPDATE tasks SET priority = priority + 1");
            locked.complete(null);
            thaw.join();
            return changed;
        }));
        get(locked);
        assertEquals(0, direct.claims().claimTask(id, ClaimRequest.any()).task().priority());
        thaw.complete(null);
        assertEquals(1, get(frozen));
        assertEquals(1, direct.tasks().get(id).priority());
    }

    @Test
    void aClientFrozenWhileTakingAResultIsDisconnectedByAWaiter() throws Exception {
        long id = direct.tasks().create(task("t")).id();
        Store store = store(relay.through(cluster.url(schema)), LONG);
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
        Board waiter = closing(at(cluster.url(schema)).patience(SHORT).open());
        assertEquals(0, waiter.claims().claimTask(id, ClaimRequest.any()).task().priority());
        relay.cutClients();
        assertEquals(id, get(frozen));
        assertEquals(1, direct.tasks().get(id).priority());
    }

    @Test
    void aLockThatOutlastsThePatienceIsBusyAndChangesNothing() throws Exception {
        long id = direct.tasks().create(task("t")).id();
        Board hasty =
                closing(at(cluster.url(schema)).patience(Duration.ofMillis(300)).open());
        Turnstile turnstile = closing(new Turnstile(this, "events"));
        Future<Comment> holder = turnstile.hold(() -> direct.tasks().comment(id, "in the way"));
        assertEquals(
                "busy",
                assertThrows(TryLaterException.class, () -> hasty.tasks().cancel(List.of(id)))
                        .code());
        turnstile.open();
        get(holder);
        assertEquals(TaskStatus.READY, direct.tasks().get(id).status());
    }

    @Test
    void anInterruptBreaksNoWriteAndIsKept() {
        Thread.currentThread().interrupt();
        long id = board().tasks().create(task("t")).id();
        assertTrue(Thread.interrupted());
        assertEquals("t", direct.tasks().get(id).title());
    }

    @Test
    void anotherProcessesCommitWakesAWaiterAlsoAfterItsConnectionWasLost() throws Exception {
        Wakeups wakeups = store(relay.through(cluster.url(schema)), LONG).wakeups();
        for (int round = 0; round < 2; round++) {
            long before = wakeups.generation();
            relay.cutClients();
            wakeups.await(before, LONG);
            long listening = wakeups.generation();
            assertNotEquals(before, listening);
            try (Board command = at(cluster.url(schema)).open()) {
                command.tasks().create(task("t"));
            }
            wakeups.await(listening, LONG);
            assertNotEquals(listening, wakeups.generation());
        }
        assertEquals(List.of(), query("SELECT writer FROM receipts"));
    }

    private Future<CreatedTask> commitWithoutAnswer(Duration patience) throws Exception {
        Board board = relayed(patience);
        Turnstile turnstile = closing(new Turnstile(this, "counters"));
        Future<CreatedTask> create = turnstile.hold(() -> board.tasks().create(task("once")));
        relay.holdAnswers();
        turnstile.open();
        eventually(() -> direct.tasks().list(TaskQuery.all()).count() == 1);
        return create;
    }

    private Board relayed(Duration patience) {
        return closing(at(relay.through(cluster.url(schema))).patience(patience).open());
    }
}
