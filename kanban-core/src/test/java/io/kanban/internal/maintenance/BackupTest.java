package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Backup;
import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.Maintenance;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.store.sqlite.files.Quarantine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BackupTest extends MaintenanceTestBase {
    private static final Duration HOUR = Duration.ofHours(1);

    private Optional<Backup> rotateAfterAChange() {
        create("change");
        clock.advance(HOUR);
        return MaintenanceInternals.of(board).rotateBackups(HOUR, 2);
    }

    private List<Path> rotating() {
        return FileOperations.list(boardLocation().backups()).stream()
                .filter(file -> file.toString().endsWith(".backup"))
                .toList();
    }

    @Test
    void isOnePrivateFileThatSqliteCanRead() throws Exception {
        fill(50);
        board.tasks().attach(1, "notes", bytes("the content"));
        board.tasks().attach(1, "empty", new byte[0]);
        Path directory = Files.createDirectory(folder.resolve("safe"));
        Backup backup = board.maintenance().backup(directory.resolve("b"));
        assertEquals(
                List.of(50L, 2L, Files.size(backup.file())),
                List.of(backup.tasks(), backup.attachments(), backup.size()));
        assertEquals(List.of("ok"), query(backup.file(), "PRAGMA integrity_check"));
        assertEquals(List.of("the content"), query(backup.file(), "SELECT content FROM attachments WHERE size > 0"));
        assertEquals(List.of(backup.file()), FileOperations.list(directory));
        assertEquals(2, Files.getPosixFilePermissions(backup.file()).size());
    }

    @Test
    void replacesOnlyABackupOfThisBoard() throws IOException {
        Maintenance care = board.maintenance();
        Path file = care.backup(folder.resolve("b")).file();
        create("more");
        assertEquals(1, care.backup(file).tasks());
        Path precious = Files.writeString(folder.resolve("precious"), "mine");
        for (Path refused : List.of(
                precious, folder, files.database(), files.journal(), files.quarantine(), folder.resolve("no/b"))) {
            assertThrows(InvalidInputException.class, () -> care.backup(refused), refused::toString);
        }
        assertEquals("mine", Files.readString(precious));
        try (Board other = Kanban.openOrCreate(folder.resolve("other"))) {
            assertThrows(InvalidInputException.class, () -> other.maintenance().backup(file));
        }
    }

    @Test
    void aCopyThatFailsTheChecksIsNoBackup() throws Exception {
        fill(600);
        Path directory = Files.createDirectory(folder.resolve("safe"));
        Path file = board.maintenance().backup(directory.resolve("b")).file();
        byte[] good = Files.readAllBytes(file);
        // One letter of an index entry: every page still parses, so copying succeeds.
        long page = pages("tasks_key", "leaf").get(0);
        overwrite(files.database(), contents(files.database()).indexOf("key-1", (int) (page - 1) * PAGE), bytes("kez"));
        reopen();
        assertThrows(BoardDamagedException.class, () -> board.maintenance().backup(file));
        assertArrayEquals(good, Files.readAllBytes(file));
        assertEquals(List.of(file), FileOperations.list(directory));
        assertTrue(Quarantine.reason(files).isPresent());
    }

    @Test
    void aBoardThatCannotBeCopiedIsQuarantined() throws Exception {
        fill(600);
        wreck(pages("tasks", "leaf").get(2));
        reopen();
        assertThrows(BoardDamagedException.class, () -> board.maintenance().backup(folder.resolve("b")));
        assertSays("table damage", Quarantine.reason(files));
    }

    @Test
    void rotatesWhenDueAndChanged() {
        MaintenanceInternals maintenanceInternals = MaintenanceInternals.of(board);
        assertTrue(rotateAfterAChange().isPresent());
        clock.advance(HOUR);
        assertEquals(Optional.empty(), maintenanceInternals.rotateBackups(HOUR, 2));
        Path second = rotateAfterAChange().orElseThrow().file();
        create("too soon");
        assertEquals(Optional.empty(), maintenanceInternals.rotateBackups(HOUR, 2));
        clock.advance(Duration.ofDays(-1));
        Path third = rotateAfterAChange().orElseThrow().file();
        assertEquals(List.of(second, third), rotating());
    }

    @Test
    void neverRotatesOutTheLastGoodOne() throws IOException {
        Path attachment =
                board.tasks().attach(create("a"), "f", bytes("x")).path().orElseThrow();
        Path good = rotateAfterAChange().orElseThrow().file();
        Files.delete(attachment);
        for (int i = 0; i < 3; i++) {
            assertEquals(List.of("1/f"), rotateAfterAChange().orElseThrow().missingAttachments());
        }
        List<Path> kept = rotating();
        assertEquals(List.of(3, good), List.of(kept.size(), kept.get(0)));
        assertSays(good.toString(), board.maintenance().quickDoctor().findings());
        tamper("DELETE FROM counters");
        assertThrows(BoardDamagedException.class, this::rotateAfterAChange);
        assertEquals(kept, rotating());
    }
}
