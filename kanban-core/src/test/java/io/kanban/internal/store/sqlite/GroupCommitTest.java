package io.kanban.internal.store.sqlite;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ConflictException;
import io.kanban.KanbanException;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.Sql;
import io.kanban.testing.ResourceLimitDao;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GroupCommitTest extends StoreTestBase {
    private final Set<Transaction> transactions = ConcurrentHashMap.newKeySet();
    private final AtomicInteger runs = new AtomicInteger();
    private SqliteStore store;

    @BeforeEach
    void createStore() {
        store = create();
    }

    @Test
    void writesThatWaitTogetherShareTransactions() {
        List<String> letters = List.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j");
        List<CompletableFuture<Object>> outcomes =
                together(letters.stream().map(GroupCommitTest::adding).toList());
        assertEquals(letters, outcomes.stream().map(CompletableFuture::join).toList());
        assertEquals(letters, names(store));
        assertTrue(transactions.size() < letters.size(), "transactions: " + transactions.size());
    }

    @Test
    void nobodyReturnsBeforeTheCommit() {
        CompletableFuture<List<CompletableFuture<Object>>> all = new CompletableFuture<>();
        all.complete(together(List.of(adding("a"), adding("b"), transaction -> {
            await().during(Duration.ofMillis(100))
                    .until(() -> !all.join().get(1).isDone() || names(store).contains("b"));
            return "c";
        })));
        all.join().forEach(CompletableFuture::join);
    }

    @Test
    void aRefusalFailsAloneWithoutARerunAndLeavesNoEvent() {
        ConflictException refusal = new ConflictException("no", "no", null);
        List<CompletableFuture<Object>> outcomes = together(List.of(
                adding("a"),
                transaction -> {
                    transaction.eventBuffer().append(null, null, "noted", "test", 0, Map.of());
                    throw refusal;
                },
                adding("c")));
        assertSame(refusal, failureOf(outcomes.get(1)));
        assertEquals("c", outcomes.get(2).join());
        assertEquals(List.of("a", "c"), names(store));
        assertEquals(3, runs.get());
        assertEquals(0, (long) store.read(transaction -> Sql.of(transaction).number("SELECT count(*) FROM events")));
    }

    @Test
    void aRefusalAfterADaosReadCausesNoRerun() {
        ConflictException refusal = new ConflictException("no", "no", null);
        List<CompletableFuture<Object>> outcomes = together(List.of(
                adding("a"),
                transaction -> {
                    transaction.dao(ResourceLimitDao.class).limits();
                    throw refusal;
                },
                adding("c")));
        assertSame(refusal, failureOf(outcomes.get(1)));
        assertEquals("c", outcomes.get(2).join());
        assertEquals(3, runs.get());
    }

    @Test
    void aRefusalAfterADaosWriteLeavesNothingOfIt() {
        ConflictException refusal = new ConflictException("no", "no", null);
        List<CompletableFuture<Object>> outcomes = together(List.of(
                adding("a"),
                transaction -> {
                    transaction.dao(ResourceLimitDao.class).setLimit("b", 1);
                    throw refusal;
                },
                adding("c")));
        assertSame(refusal, failureOf(outcomes.get(1)));
        assertEquals("c", outcomes.get(2).join());
        assertEquals(List.of("a", "c"), names(store));
    }

    @Test
    void aBodyThatFailsAfterWritingSpoilsNoOther() {
        ConflictException late = new ConflictException("no", "no", null);
        List<CompletableFuture<Object>> outcomes = together(List.of(
                adding("a"),
                transaction -> {
                    insert(transaction, "b");
                    throw late;
                },
                adding("a"),
                adding("d")));
        assertEquals("a", outcomes.get(0).join());
        assertSame(late, failureOf(outcomes.get(1)));
        assertEquals("internal", ((KanbanException) failureOf(outcomes.get(2))).code());
        assertEquals("d", outcomes.get(3).join());
        assertEquals(List.of("a", "d"), names(store));
        assertTrue(runs.get() <= 8, "no body runs more than twice");
    }

    @Test
    void aRefusalThatRestedOnARolledBackWriteIsTakenBack() {
        List<CompletableFuture<Object>> outcomes = together(List.of(
                transaction -> {
                    Sql.of(transaction).update("PRAGMA defer_foreign_keys = ON");
                    insert(transaction, "taken");
                    return Sql.of(transaction).update("INSERT INTO edges VALUES (1, 2, 1)");
                },
                transaction -> {
                    if (Sql.of(transaction).number("SELECT count(*) FROM resources") > 0) {
                        throw new ConflictException("taken", "taken", null);
                    }
                    return insert(transaction, "taken");
                }));
        assertInstanceOf(KanbanException.class, failureOf(outcomes.get(0)));
        assertEquals(1, outcomes.get(1).join());
    }

    @Test
    void aWriteInsideAWriteIsRefusedAtOnce() {
        assertThrows(IllegalStateException.class, () -> store.write(outer -> store.write(inner -> 1)));
    }

    @Test
    void underLoadExactlyTheAcknowledgedWritesAreStored() {
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        IntStream.range(0, 16)
                .mapToObj(thread -> CompletableFuture.runAsync(() -> churn(thread, acknowledged), threads))
                .toList()
                .forEach(CompletableFuture::join);
        assertEquals(16 * 90, acknowledged.size());
        assertEquals(acknowledged, Set.copyOf(names(store)));
    }

    private void churn(int thread, Set<String> acknowledged) {
        for (int i = 0; i < 100; i++) {
            String name = thread + "-" + i;
            if (i % 10 == thread % 10) {
                assertThrows(
                        ArithmeticException.class,
                        () -> store.write(transaction -> {
                            insert(transaction, name);
                            throw new ArithmeticException();
                        }));
            } else {
                put(store, name);
                acknowledged.add(name);
            }
        }
    }

    private static Function<Transaction, Object> adding(String name) {
        return transaction -> {
            insert(transaction, name);
            return name;
        };
    }

    /** Queues the bodies, in order, behind a write that ends only when all of them wait. */
    private List<CompletableFuture<Object>> together(List<Function<Transaction, Object>> bodies) {
        List<CompletableFuture<Object>> outcomes = new ArrayList<>();
        assertThrows(
                ArithmeticException.class,
                () -> store.write(blocker -> {
                    for (Function<Transaction, Object> body : bodies) {
                        outcomes.add(CompletableFuture.supplyAsync(
                                () -> store.write(transaction -> {
                                    transactions.add(transaction);
                                    runs.incrementAndGet();
                                    return body.apply(transaction);
                                }),
                                threads));
                        await().pollInterval(Duration.ofMillis(2))
                                .until(() -> store.waitingWrites() == outcomes.size());
                    }
                    throw new ArithmeticException();
                }));
        return outcomes;
    }

    private static Throwable failureOf(Future<?> outcome) {
        return assertThrows(ExecutionException.class, outcome::get).getCause();
    }
}
