package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.FileHolder;
import io.kanban.internal.store.sqlite.files.FileHolders;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JournalModeTest extends StoreTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"virtiofs", "9p", "nfs4", "cifs", "fuse.sshfs"})
    void aNewBoardOnASharedFileSystemFallsBackWithOneWarning(String type) throws IOException {
        mount(type);
        put(create(), "a");
        create();
        assertEquals("delete", opener().readJournalMode());
        assertEquals(1, notices.size());
        assertTrue(notices.get(0).contains(type), notices.get(0));
    }

    @Test
    void anExplicitWalFailsWhereItWouldFallBack() throws IOException {
        mount("nfs");
        assertEquals(
                "wal_unavailable",
                assertThrows(BoardUnusableException.class, () -> create("wal")).code());
        assertFalse(files.exists());
        create("delete");
        assertEquals(List.of(), notices);
        assertThrows(BoardUnusableException.class, () -> JournalMode.change(files, "wal", patience, host));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExistingWalBoardStaysWalAndGetsOneError(boolean alreadyOpen) throws IOException {
        Store first = create();
        if (!alreadyOpen) {
            first.close();
        }
        mount("virtiofs");
        put(open(), "a");
        put(create(), "b");
        assertEquals("wal", opener().readJournalMode());
        assertEquals(1, notices.size());
        assertTrue(notices.get(0).contains("journal-mode delete"), notices.get(0));
        assertThrows(BoardUnusableException.class, () -> create("wal"));
    }

    @Test
    void aStoreThatReconnectsToAWalBoardGetsTheErrorToo() throws IOException {
        mount("9p");
        Store store = open(true, null);
        notices.clear();
        JournalMode.change(files, "wal", patience, WalSupport.current());
        put(store, "a");
        assertEquals(1, notices.size());
    }

    @Test
    void aSqliteWithTheWalResetBugIsTreatedLikeAnUnsafeFileSystem() throws IOException {
        create().close();
        host = new WalSupport(Files.writeString(temporary.resolve("mounts"), ""), "3.46.1");
        open();
        files = new BoardFiles(temporary.resolve("second"));
        create();
        assertEquals("delete", opener().readJournalMode());
        assertEquals(
                2, notices.stream().filter(notice -> notice.contains("3.46.1")).count(), notices::toString);
    }

    @ParameterizedTest
    @CsvSource({
        "3.40.1,true",
        "3.44.5,true",
        "3.44.6,false",
        "3.45.0,true",
        "3.50.6,true",
        "3.50.7,false",
        "3.51.2,true",
        "3.51.3,false",
        "3.54.1,false"
    })
    void knowsWhichVersionsHaveTheBug(String version, boolean buggy) {
        assertEquals(buggy, WalSupport.hasWalResetBug(version));
    }

    @Test
    void theFileSystemIsTheLongestMountOfTheRealPath() throws IOException {
        Path root = temporary.toRealPath();
        Path shared = Files.createDirectories(root.resolve("my share/deep"));
        Path local = Files.createDirectories(root.resolve("my share/deep/local"));
        Path neighbour = Files.createDirectories(root.resolve("my shared"));
        WalSupport table = new WalSupport(
                Files.writeString(
                        root.resolve("mounts"),
                        String.join(
                                "\n",
                                "tmpfs " + root + "/my\\040share/deep/local tmpfs rw 0 0",
                                "auto " + root + "/my\\040share autofs rw 0 0",
                                "server:/x " + root + "/my\\040share nfs4 rw 0 0",
                                "/dev/a / ext4 rw 0 0")),
                null);
        assertEquals(Optional.of("nfs4"), table.fileSystem(shared));
        assertEquals(Optional.of("tmpfs"), table.fileSystem(local));
        assertEquals(Optional.of("ext4"), table.fileSystem(neighbour));
        assertEquals(Optional.of("nfs4"), table.fileSystem(Files.createSymbolicLink(root.resolve("link"), shared)));
    }

    @ParameterizedTest
    @CsvSource({"wal,delete", "delete,wal"})
    void openingNeverChangesTheMode(String has, String wanted) {
        create(has).close();
        BoardUnusableException refused = assertThrows(BoardUnusableException.class, () -> create(wanted));
        assertTrue(refused.hint().orElseThrow().contains("journal-mode " + wanted));
        create().close();
        assertEquals(has, opener().readJournalMode());
    }

    @Test
    void switchingKeepsTheDataAndThisProcesssOwnStore() {
        Store store = create();
        put(store, "a");
        assertEquals("wal", opener().switchJournalMode("delete"));
        put(store, "b");
        assertFalse(Files.exists(files.wal()));
        assertEquals("delete", opener().switchJournalMode("wal"));
        put(store, "c");
        assertTrue(Files.exists(files.wal()));
        assertEquals(List.of("a", "b", "c"), names(store));
    }

    @Test
    void switchingNamesAnotherProcessThatHoldsASidecar() throws Exception {
        Store store = create();
        Process holder = new ProcessBuilder(
                        "sh",
                        "-c",
                        "exec 3<\"$0\"; echo held; read line",
                        files.wal().toString())
                .start();
        try {
            assertEquals('h', holder.getInputStream().read());
            assertEquals(
                    List.of(holder.pid()),
                    FileHolders.of(files).stream().map(FileHolder::pid).toList());
            assertSays(
                    assertThrows(ConflictException.class, () -> opener().switchJournalMode("delete")),
                    "pid " + holder.pid());
        } finally {
            holder.destroyForcibly().waitFor();
        }
        put(store, "a");
        assertEquals("wal", opener().readJournalMode());
    }

    @Test
    void aBoardThatCannotBeReadOrIsTooNewIsNotSwitched() throws Exception {
        create().close();
        runForeign("PRAGMA user_version = 99");
        assertThrows(BoardUnusableException.class, () -> opener().switchJournalMode("delete"));
        shell("printf garbage | dd of=board.db conv=notrunc");
        byte[] before = Files.readAllBytes(files.database());
        assertThrows(BoardDamagedException.class, () -> opener().switchJournalMode("delete"));
        assertArrayEquals(before, Files.readAllBytes(files.database()));
    }

    private void mount(String type) throws IOException {
        host = new WalSupport(Files.writeString(temporary.resolve("mounts"), "source / " + type + " rw 0 0\n"), null);
    }
}
