package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.sqlobject.customizer.Bind;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionsTest extends StoreTestBase {
    public interface Resources {
        @SqlUpdate("INSERT INTO resources (name, slot_limit) VALUES (:name, 1)")
        int add(@Bind("name") String name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wal", "delete"})
    void writesAreThereAfterReopening(String mode) {
        try (Store store = create(mode)) {
            put(store, "a");
            store.write(transaction -> transaction.dao(Resources.class).add("b"));
            store.write(transaction -> {
                Sql.of(transaction)
                        .updateEach(
                                "INSERT INTO resources (name, slot_limit) VALUES (?, 1)",
                                List.of(Sql.row("c"), Sql.row("d")));
                Sql.of(transaction)
                        .updateEach(
                                "INSERT INTO resources (name, slot_limit) VALUES (?, 1)",
                                List.of(Sql.row("e"), Sql.row("f")));
                return Sql.of(transaction).update("INSERT INTO resources (name, slot_limit) VALUES (?, 1)", "g");
            });
        }
        assertEquals(List.of("a", "b", "c", "d", "e", "f", "g"), names(open()));
    }

    @Test
    void theWriteLockIsHeldBeforeTheBodyWrites() throws SQLException {
        Store store = create();
        try (Connection other = foreign()) {
            run(other, "PRAGMA busy_timeout = 0");
            assertTrue(SqliteErrors.isBusy(
                    store.write(transaction -> assertThrows(SQLException.class, () -> run(other, "BEGIN IMMEDIATE")))));
        }
    }

    @Test
    void aFailingBodyIsRolledBackAndItsOwnExceptionArrives() {
        Store store = create();
        RuntimeException thrown = new IllegalStateException("mine");
        assertSame(
                thrown,
                assertThrows(
                        RuntimeException.class,
                        () -> store.write(transaction -> {
                            insert(transaction, "a");
                            throw thrown;
                        })));
        put(store, "b");
        assertEquals(List.of("b"), names(store));
    }

    @Test
    void whenSqliteRollsBackByItselfTheCallerSeesTheFullDisk() {
        Store store = create();
        TryLaterException full = assertThrows(
                TryLaterException.class,
                () -> store.write(transaction -> {
                    insert(transaction, "a");
                    return overflow(transaction);
                }));
        assertEquals("disk_full", full.code());
        assertEquals(0, full.getSuppressed().length);
        put(store, "b");
        assertEquals(List.of("b"), names(store));
    }

    @Test
    void aBodyThatSwallowsTheErrorCannotGoOnOutsideTheTransaction() {
        Store store = create();
        assertThrows(
                TryLaterException.class,
                () -> store.write(transaction -> {
                    insert(transaction, "before");
                    assertThrows(RuntimeException.class, () -> overflow(transaction));
                    return insert(transaction, "after");
                }));
        assertEquals(List.of(), names(store));
    }

    @Test
    void aFailedRollbackIsOnlySuppressed() {
        Store store = create();
        RuntimeException thrown = new IllegalStateException("mine");
        assertSame(
                thrown,
                assertThrows(
                        RuntimeException.class,
                        () -> store.write(transaction -> {
                            Sql.of(transaction).update("COMMIT");
                            throw thrown;
                        })));
        assertEquals(1, thrown.getSuppressed().length);
        put(store, "b");
    }

    @Test
    void aRefusedCommitIsReportedAndRolledBack() {
        Store store = create();
        KanbanException refused = assertThrows(
                KanbanException.class,
                () -> store.write(transaction -> {
                    Sql.of(transaction).update("PRAGMA defer_foreign_keys = ON");
                    insert(transaction, "a");
                    return Sql.of(transaction).update("INSERT INTO edges VALUES (1, 2, 1)");
                }));
        assertTrue(refused.getMessage().contains("FOREIGN KEY"), refused.getMessage());
        assertEquals(List.of(), names(store));
    }

    @Test
    void boundValuesStayOutOfErrors() {
        Store store = create();
        put(store, "s3cret");
        for (Throwable error = assertThrows(KanbanException.class, () -> put(store, "s3cret"));
                error != null;
                error = error.getCause()) {
            assertFalse(error.toString().contains("s3cret"), error.toString());
        }
    }

    @Test
    void aReadSeesOneSnapshotAndKeepsNoWriterWaiting() {
        Store store = create();
        List<Long> counts = store.read(transaction -> {
            long before = Sql.of(transaction).number("SELECT count(*) FROM resources");
            put(store, "a");
            return List.of(before, Sql.of(transaction).number("SELECT count(*) FROM resources"));
        });
        assertEquals(List.of(0L, 0L), counts);
        assertEquals(List.of("a"), names(store));
    }

    @Test
    void idsStartAboveTheFloor() {
        Store store = create();
        store.write(transaction -> Sql.of(transaction).update("UPDATE board SET task_id_floor = 40, run_id_floor = 7"));
        assertArrayEquals(new long[] {41, 42}, store.write(t -> t.dialect().nextIds(Dialect.IdKind.TASK, 2)));
        assertArrayEquals(new long[] {8}, store.write(t -> t.dialect().nextIds(Dialect.IdKind.RUN, 1)));
    }

    @Test
    void anInterruptBreaksNothingAndIsKept() {
        Thread.currentThread().interrupt();
        Store store = create();
        put(store, "a");
        assertEquals(List.of("a"), names(store));
        assertTrue(Thread.interrupted());
    }

    @Test
    void callsAfterCloseFail() {
        Store store = create();
        store.close();
        assertEquals(
                "closed",
                assertThrows(KanbanException.class, () -> put(store, "a")).code());
        assertEquals(
                "closed",
                assertThrows(KanbanException.class, () -> names(store)).code());
        assertFalse(Files.exists(files.wal()), "the last connection was closed");
    }

    /** A page limit gives the same error as a full disk, and SQLite ends the transaction in the same way. */
    private static int overflow(Transaction transaction) {
        Sql.of(transaction).number("PRAGMA max_page_count = 100");
        return insert(transaction, "x".repeat(1 << 20));
    }
}
