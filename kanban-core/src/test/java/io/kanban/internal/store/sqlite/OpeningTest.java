package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.NotFoundException;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest extends StoreTestBase {
    @Test
    void aNewBoardIsPrivateAndComplete() throws Exception {
        Store store = create();
        assertEquals("rwx------", mode(files.directory()));
        assertEquals("rw-------", mode(files.database()));
        assertEquals("rw-------", mode(files.wal()));
        assertTrue(Files.exists(files.marker()));
        assertTrue(Files.isDirectory(store.boardLocation().backups()));
        assertEquals(SqliteSchema.APPLICATION_ID, pragma(store, "application_id"));
        assertEquals(Store.FORMAT, pragma(store, "user_version"));
        assertEquals(2, pragma(store, "auto_vacuum"));
        assertEquals(List.of(), notices);
    }

    @Test
    void anEmptyDirectoryIsMadePrivateAndOneInUseIsLeftAlone() throws IOException {
        for (boolean empty : List.of(true, false)) {
            files = new BoardFiles(Files.createDirectory(temporary.resolve("empty-" + empty)));
            Files.setPosixFilePermissions(files.directory(), PosixFilePermissions.fromString("rwxr-xr-x"));
            if (!empty) {
                Files.createFile(files.directory().resolve("notes.txt"));
            }
            create();
            assertEquals(empty ? "rwx------" : "rwxr-xr-x", mode(files.directory()));
        }
    }

    @Test
    void aMissingBoardIsNotCreatedByOpening() {
        assertEquals(
                "no_board", assertThrows(NotFoundException.class, this::open).code());
        assertFalse(Files.exists(files.directory()));
    }

    @Test
    void aFileInTheWayIsNamed() throws IOException {
        Files.createFile(files.directory());
        assertThrows(NotFoundException.class, this::open);
        assertSays(assertThrows(BoardUnusableException.class, this::create), "is not a directory");
    }

    @Test
    void anyNameWillDo() {
        files = new BoardFiles(temporary.resolve("a b?mode=ro&x=%41#'\"/deep"));
        put(create(), "a");
        assertTrue(Files.exists(files.wal()));
        assertEquals(List.of("a"), names(open()));
    }

    @Test
    void aLinkToTheDirectoryIsTheSameBoardAndALinkedDatabaseIsRefused() throws IOException {
        try (Store first = create()) {
            files = new BoardFiles(Files.createSymbolicLink(temporary.resolve("link"), files.directory()));
            try (Store second = open()) {
                put(second, "a");
            }
            assertEquals(List.of("a"), names(first));
        }
        Files.createSymbolicLink(files.database(), Files.move(files.database(), temporary.resolve("elsewhere.db")));
        assertSays(assertThrows(BoardUnusableException.class, this::open), "symbolic link");
    }

    @Test
    void threadsThatRaceToCreateGetOneBoard() throws Exception {
        CyclicBarrier start = new CyclicBarrier(16);
        List<Future<?>> racers = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            String name = "n" + i;
            racers.add(threads.submit(() -> {
                start.await();
                try (Store store = create()) {
                    put(store, name);
                }
                return null;
            }));
        }
        for (Future<?> racer : racers) {
            racer.get();
        }
        assertEquals(16, names(open()).size());
    }

    @Test
    void creationThatWasCutShortIsFinished() throws IOException {
        Files.createDirectory(files.directory());
        Files.writeString(files.directory().resolve("board.db.new"), "half a draft");
        assertThrows(NotFoundException.class, this::open);
        try (Store store = create()) {
            put(store, "a");
        }
        Files.delete(files.marker());
        assertEquals(List.of("a"), names(create()));
        assertTrue(Files.exists(files.marker()));
    }

    @Test
    void anotherProgramsDatabaseIsLeftAlone() throws Exception {
        Files.createDirectory(files.directory());
        runForeign("CREATE TABLE theirs (x)");
        byte[] before = Files.readAllBytes(files.database());
        assertEquals(
                "not_a_board",
                assertThrows(BoardUnusableException.class, this::create).code());
        assertArrayEquals(before, Files.readAllBytes(files.database()));
        assertFalse(Files.exists(files.marker()) || Files.exists(files.quarantine()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"wal", "delete"})
    void everyConnectionHasThePragmas(String mode) {
        Store store = create(mode);
        store.read(first -> store.read(second -> {
            assertPragmas(first, mode);
            assertPragmas(second, mode);
            return null;
        }));
        ExclusiveAccess.begin(files, "reconnect").close();
        store.write(reconnected -> assertPragmas(reconnected, mode));
    }

    @Test
    void anOlderFormatIsMigratedAndThePragmasHold() throws Exception {
        makeFormatZero();
        Store store = open();
        assertEquals(Store.FORMAT, pragma(store, "user_version"));
        store.write(transaction -> assertPragmas(transaction, "delete"));
    }

    @Test
    void aMigrationThatFailsChangesNothing() throws Exception {
        makeFormatZero();
        runForeign("CREATE TABLE dispatchers (in_the_way)");
        assertThrows(KanbanException.class, this::open);
        assertEquals("0", runForeign("PRAGMA user_version"));
        assertEquals("1", runForeign("SELECT count(*) FROM sqlite_schema"));
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws Exception {
        create().close();
        runForeign("PRAGMA user_version = " + (Store.FORMAT + 1));
        byte[] before = Files.readAllBytes(files.database());
        assertEquals(
                "format_too_new",
                assertThrows(BoardUnusableException.class, this::create).code());
        assertArrayEquals(before, Files.readAllBytes(files.database()));
        assertFalse(Files.exists(files.quarantine()));
    }

    @Test
    void aMigrationByANewerReleaseStopsTheNextTransaction() throws Exception {
        Store store = create();
        put(store, "a");
        runForeign("PRAGMA user_version = " + (Store.FORMAT + 1));
        assertEquals(
                "format_too_new",
                assertThrows(BoardUnusableException.class, () -> put(store, "b"))
                        .code());
        assertThrows(BoardUnusableException.class, () -> names(store));
        assertEquals("1", runForeign("SELECT count(*) FROM resources"));
    }

    private void makeFormatZero() throws Exception {
        Files.createDirectory(files.directory());
        runForeign("PRAGMA application_id = " + SqliteSchema.APPLICATION_ID);
    }

    private static Void assertPragmas(Transaction transaction, String mode) {
        Map.of(
                        "synchronous", mode.equals("wal") ? 2L : 3L,
                        "secure_delete", 1L,
                        "cell_size_check", 1L,
                        "foreign_keys", 1L,
                        "wal_autocheckpoint", 100L,
                        "busy_timeout", 30_000L,
                        "journal_size_limit", Pragmas.WAL_LIMIT_BYTES)
                .forEach(
                        (name, value) -> assertEquals(value, Sql.of(transaction).number("PRAGMA " + name), name));
        assertEquals(List.of(mode), Sql.of(transaction).list("PRAGMA journal_mode", row -> row.getString(1)));
        return null;
    }

    private static long pragma(Store store, String name) {
        return store.read(transaction -> Sql.of(transaction).number("PRAGMA " + name));
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
