package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.BoardDamagedException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.FileHolder;
import io.kanban.internal.store.sqlite.files.FileHolders;
import io.kanban.internal.store.sqlite.files.Quarantine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteCommitListener;

class DamageTest extends StoreTestBase {
    @ParameterizedTest
    @CsvSource(
            delimiter = ':',
            value = {
                "wal: dd if=/dev/null of=board.db bs=4096 seek=60: truncated",
                "delete: dd if=/dev/null of=board.db bs=4096 seek=60: truncated",
                "wal: dd if=/dev/null of=board.db: truncated",
                "wal: printf garbage | dd of=board.db conv=notrunc: overwritten",
                "delete: printf garbage | dd of=board.db conv=notrunc: overwritten",
                "wal: printf 11 | tr 1 '\\001' | dd of=board.db bs=1 seek=18 conv=notrunc: journal mode",
                "wal: rm board.db: board.db was deleted",
                "delete: rm board.db: board.db was deleted",
                "wal: cp board.db copy && mv copy board.db: board.db was replaced",
                "wal: rm board.db-wal: board.db-wal was deleted",
                "wal: dd if=/dev/null of=board.db-wal: board.db-wal was truncated",
                "wal: rm board.db-shm: board.db-shm was deleted",
                "wal: cp board.db-shm copy && mv copy board.db-shm: board.db-shm was replaced"
            })
    void damageDuringATransactionStopsItsCommit(String mode, String damage, String reason) {
        Store store = filled(mode);
        BoardDamagedException error = assertThrows(
                BoardDamagedException.class,
                () -> store.write(transaction -> {
                    insert(transaction, "late");
                    shell(damage);
                    return null;
                }));
        assertEquals("damaged", error.code());
        assertSays(error, reason);
        assertTrue(error.hint().orElseThrow().contains(" doctor"));
        assertTrue(Quarantine.reason(files).orElseThrow().contains(reason));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm board.db-wal", "cp board.db-shm ../copy && mv ../copy board.db-shm"})
    void aSidecarIsMissedInADirectoryThatHadLongBeenQuiet(String damage) {
        Store store = filled("wal");
        shell("touch -t 202001010000 .");
        put(store, "b");
        shell(damage);
        assertEquals(
                "damaged",
                assertThrows(BoardDamagedException.class, () -> put(store, "c")).code());
    }

    @Test
    void aFileThatIsLongerThanItsHeaderSaysIsHealthy() {
        Store store = filled("wal");
        shell("dd if=/dev/zero bs=4096 count=3 >> board.db");
        put(store, "b");
        assertEquals(Optional.empty(), Quarantine.reason(files));
    }

    @Test
    void aLaggingCheckpointIsNoAlarmEvenPastTheIndexsFirstBlock() throws Exception {
        Store store = create();
        try (Connection reader = foreign()) {
            run(reader, "BEGIN");
            run(reader, "SELECT count(*) FROM resources");
            grow(store, "first", 18 << 20);
            put(store, "second");
            assertTrue(Files.size(files.database()) < 1 << 20, "the new pages are only in the WAL");
        }
        assertEquals(Optional.empty(), Quarantine.reason(files));
    }

    @Test
    void damageThatOnlyTheCommitRevealsIsReportedAsCommitted() {
        Store store = filled("wal");
        OpenFiles open = OpenFiles.join(files);
        BoardConnection connection = open.takeIdle(true);
        connection.connection().addCommitListener(new SQLiteCommitListener() {
            @Override
            public void onCommit() {
                shell("dd if=/dev/null of=board.db bs=4096 seek=60");
            }

            @Override
            public void onRollback() {}
        });
        open.giveBack(connection, true);
        open.leave();
        assertEquals(
                "committed_but_damaged",
                assertThrows(BoardDamagedException.class, () -> put(store, "b")).code());
    }

    @Test
    void damageThatSqliteFindsRaisesTheQuarantineToo() {
        filled("wal").close();
        // Near the end, which is past the pages of the schema that opening reads.
        shell("dd if=/dev/zero of=board.db bs=4096 seek=$(($(wc -c < board.db) / 4096 - 40)) count=30 conv=notrunc");
        Store store = open();
        assertThrows(
                BoardDamagedException.class,
                () -> store.read(
                        transaction -> Sql.of(transaction).list("SELECT command FROM lanes", row -> row.getString(1))));
        assertThrows(BoardDamagedException.class, () -> put(store, "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm board.db", ": > board.db", "echo garbage > board.db"})
    void aLostDatabaseIsNeverReplacedAndItsWalIsKept(String damage) throws IOException {
        create().close();
        shell(damage);
        Files.writeString(files.wal(), "frames");
        long length = files.database().toFile().length();
        assertThrows(BoardDamagedException.class, this::create);
        assertThrows(BoardDamagedException.class, this::open);
        assertEquals(length, files.database().toFile().length());
        assertEquals("frames", Files.readString(files.wal()));
    }

    @Test
    void aDatabaseThatWasAwayWhileNobodyUsedItNeedsNoRepair() {
        filled("wal").close();
        shell("mv board.db away");
        assertSays(assertThrows(BoardDamagedException.class, this::create), "missing");
        shell("mv away board.db");
        assertEquals(List.of("a"), names(open()));
    }

    @Test
    void oneConnectionClosingWhileAnotherOpensIsNoAlarm() {
        create().close();
        OpenFiles open = OpenFiles.join(files);
        BoardConnection newcomer;
        try (GuardedConnection only = GuardedConnection.open(files, false, patience)) {
            assertEquals(Optional.empty(), only.headerProblem());
            newcomer = open.connect(false, false, new Deadline(patience));
        }
        Pragmas.apply(newcomer, 0);
        open.doneOpening();
        String problem = open.guard().probe();
        open.disconnect(newcomer);
        open.leave();
        assertNull(problem);
    }

    @Test
    void aReaderNoticesThatItsFileIsGone() {
        Store store = filled("wal");
        shell("rm board.db");
        assertThrows(BoardDamagedException.class, () -> names(store));
    }

    @ParameterizedTest
    @ValueSource(strings = {"board.db", "board.db-wal"})
    void theEvidenceHoldsWhatADeletedFileHeld(String name) throws IOException {
        Store store = filled("wal");
        shell("rm " + name);
        assertThrows(BoardDamagedException.class, () -> put(store, "b"));
        files = new BoardFiles(Quarantine.evidence(files).orElseThrow());
        assertEquals(List.of("a"), names(open()));
    }

    @Test
    void aQuarantinedStoreKeepsEvidenceOnceLetsGoAndResumes() throws IOException {
        Store store = filled("wal");
        Store other = open();
        shell("cp board.db ../sound.db; printf garbage | dd of=board.db conv=notrunc; cp board.db ../damaged.db");
        for (int tick = 0; tick < 5; tick++) {
            assertThrows(BoardDamagedException.class, () -> put(store, "b"));
            assertThrows(BoardDamagedException.class, () -> names(other));
            assertThrows(BoardDamagedException.class, this::open);
        }
        assertEquals(1, files.evidence().toFile().list().length);
        assertEquals(List.of(), ownDescriptors());
        assertEquals(-1, Files.mismatch(temporary.resolve("damaged.db"), files.database()), "no checkpoint on closing");
        assertTrue(Files.size(files.wal()) > 0);

        try (ExclusiveAccess offline = ExclusiveAccess.begin(files, "repair")) {
            shell("cp ../sound.db board.db");
            Quarantine.clear(offline.files());
        }
        put(store, "c");
        assertEquals(List.of("a", "c"), names(other));
    }

    @Test
    void aMarkerFromAnotherProcessStopsTheNextWrite() throws Exception {
        Store store = filled("wal");
        shell("echo 'an index is wrong' > quarantine");
        assertSays(assertThrows(BoardDamagedException.class, () -> put(store, "b")), "an index is wrong");
        try (GuardedConnection care = GuardedConnection.open(files, false, patience)) {
            assertEquals("1", run(care.connection(), "SELECT count(*) FROM resources"));
        }
    }

    @Test
    void aNewBoardAtTheSamePathIsNotBlamedForTheOldOne() {
        Store old = filled("wal");
        BoardFiles here = files;
        files = new BoardFiles(temporary.resolve("fresh"));
        try (Store fresh = create()) {
            put(fresh, "new");
        }
        files = here;
        shell("cd .. && rm -r board && mv fresh board");
        assertEquals(
                "board_removed",
                assertThrows(BoardDamagedException.class, () -> put(old, "b")).code());
        assertEquals(List.of("new"), names(open()));
    }

    @Test
    void noDescriptorIsClosedWhileAConnectionLives() throws IOException {
        Store store = filled("wal");
        open().close();
        try (GuardedConnection care = GuardedConnection.open(files, false, patience)) {
            assertEquals(Optional.empty(), care.headerProblem());
        }
        assertEquals(List.of(), FileHolders.of(files));
        store.write(transaction -> {
            open().close();
            GuardedConnection.open(files, true, patience).close();
            assertEquals(
                    List.of(ProcessHandle.current().pid()),
                    FileHolders.writing(files).stream().map(FileHolder::pid).toList(),
                    "the kernel still shows our write lock");
            return null;
        });
        store.close();
        assertEquals(List.of(), ownDescriptors());
    }

    /** About 130 pages in the database, and the row "a" only in the WAL. */
    private Store filled(String mode) {
        try (Store store = create(mode)) {
            grow(store, "large", 400_000);
        }
        Store store = open();
        put(store, "a");
        return store;
    }

    private List<Path> ownDescriptors() throws IOException {
        List<Path> held = new ArrayList<>();
        for (File connection : new File("/proc/self/fd").listFiles()) {
            try {
                held.add(Files.readSymbolicLink(connection.toPath()));
            } catch (NoSuchFileException closed) {
                // The listing's own descriptor.
            }
        }
        return held.stream().filter(path -> path.startsWith(files.directory())).toList();
    }
}
