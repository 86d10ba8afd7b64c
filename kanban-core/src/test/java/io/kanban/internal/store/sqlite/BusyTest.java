package io.kanban.internal.store.sqlite;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ConflictException;
import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.store.Store;
import java.nio.file.Files;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BusyTest extends StoreTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"wal", "delete"})
    void aLockIsWaitedOut(String mode) throws Exception {
        Store store = create(mode);
        try (Connection holder = foreign()) {
            run(holder, "BEGIN EXCLUSIVE");
            Future<?> write = threads.submit(() -> put(store, "a"));
            await().during(Duration.ofMillis(400)).until(() -> !write.isDone());
            run(holder, "COMMIT");
            write.get();
        }
        assertEquals(List.of("a"), names(store));
    }

    @Test
    void readOnlyOpeningWaitsOutALockToo() throws Exception {
        create("delete").close();
        try (Connection holder = foreign()) {
            run(holder, "BEGIN EXCLUSIVE");
            Future<?> opening = threads.submit(
                    () -> GuardedConnection.open(files, true, patience).close());
            await().during(Duration.ofMillis(200)).until(() -> !opening.isDone());
            run(holder, "COMMIT");
            opening.get();
        }
    }

    @Test
    void aLockedBoardIsBusyAndNeverDamaged() throws Exception {
        patience = Duration.ofMillis(50);
        Store store = create("delete");
        try (Connection holder = foreign()) {
            run(holder, "BEGIN EXCLUSIVE");
            assertBusy(() -> put(store, "a"));
            assertBusy(() -> names(store));
            assertBusy(this::open);
            assertBusy(() -> opener().readJournalMode());
        }
        assertEquals(List.of(), names(store));
    }

    @Test
    void aCommitThatAReaderHoldsUpChangesNothing() throws Exception {
        patience = Duration.ofMillis(50);
        Store store = create("delete");
        try (Connection reader = foreign()) {
            run(reader, "BEGIN");
            run(reader, "SELECT count(*) FROM resources");
            assertBusy(() -> put(store, "a"));
        }
        put(store, "b");
        assertEquals(List.of("b"), names(store));
    }

    @Test
    void aWriteBehindALongOneOfThisProcessGivesUpInTime() {
        patience = Duration.ofMillis(50);
        Store store = create();
        Store other = open();
        store.write(transaction -> {
            CompletableFuture.runAsync(() -> assertBusy(() -> put(store, "b")), threads)
                    .join();
            CompletableFuture.runAsync(() -> assertBusy(() -> put(other, "c")), threads)
                    .join();
            return insert(transaction, "a");
        });
        assertEquals(List.of("a"), names(store));
    }

    @Test
    void anOfflineBoardBarsOpenersUntilItIsBack() throws Exception {
        Store store = create();
        Future<?> write;
        try (ExclusiveAccess offline = ExclusiveAccess.begin(files, "test")) {
            write = threads.submit(() -> put(store, "a"));
            patience = Duration.ofMillis(50);
            assertBusy(this::open);
            assertThrows(ConflictException.class, () -> ExclusiveAccess.begin(offline.files(), "test"));
            assertFalse(write.isDone());
        }
        write.get();
    }

    @Test
    void closingEndsAWait() throws Exception {
        patience = Duration.ofDays(400);
        Store store = create();
        try (Connection holder = foreign()) {
            run(holder, "BEGIN IMMEDIATE");
            Future<?> write = threads.submit(() -> put(store, "a"));
            await().during(Duration.ofMillis(100)).until(() -> !write.isDone());
            store.close();
            Throwable failure =
                    assertThrows(ExecutionException.class, write::get).getCause();
            assertEquals("closed", ((KanbanException) failure).code());
        }
    }

    @Test
    void theWalStaysBoundedBesideReadersThatAlwaysOverlap() throws Exception {
        Store store = create();
        AtomicBoolean writing = new AtomicBoolean(true);
        AtomicInteger snapshots = new AtomicInteger();
        Future<?> readers = threads.submit(() -> {
            try (Connection even = foreign();
                    Connection odd = foreign()) {
                run(odd, "BEGIN");
                while (writing.get()) {
                    boolean evensTurn = snapshots.get() % 2 == 0;
                    run(evensTurn ? even : odd, "BEGIN");
                    run(evensTurn ? even : odd, "SELECT count(*) FROM resources");
                    run(evensTurn ? odd : even, "COMMIT");
                    snapshots.incrementAndGet();
                    Thread.sleep(40); // This is what makes the readers slow.
                }
            }
            return null;
        });
        await().until(() -> snapshots.get() > 0);
        long largest = 0;
        for (int i = 0; i < 200; i++) {
            grow(store, "lane" + i, 256 << 10);
            largest = Math.max(largest, Files.size(files.wal()));
        }
        writing.set(false);
        readers.get();
        assertTrue(largest < 3 * Pragmas.WAL_LIMIT_BYTES, "50 MB were written, and the WAL reached " + largest);
    }

    private void assertBusy(Runnable call) {
        assertEquals("busy", assertThrows(TryLaterException.class, call::run).code());
        assertFalse(Files.exists(files.quarantine()));
    }
}
