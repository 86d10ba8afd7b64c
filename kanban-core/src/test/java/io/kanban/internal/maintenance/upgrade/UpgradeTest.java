package io.kanban.internal.maintenance.upgrade;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Diagnosis;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.Upgrade;
import io.kanban.contract.StoredBoard;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.dao.UpgradeDao;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upgrades of the boards that release 1 wrote. Its running programs are in the integration tests. */
class UpgradeTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void openingWorkingAndPreviewingLeaveTheFormat(String database) throws IOException {
        StoredBoard stored = StoredBoard.of(1, database, home);
        List<String> definition = stored.definition();
        try (Board board = stored.opener().openOrCreate()) {
            board.tasks().create(NewTask.titled("new").build());
            board.claims()
                    .complete(
                            board.claims()
                                    .claim(ClaimRequest.any())
                                    .orElseThrow()
                                    .ref(),
                            "out");
            assertEquals(1, board.maintenance().search("new", 5).size());
            board.maintenance().gc(Duration.ZERO);
            Upgrade preview = board.maintenance().previewUpgrade();

            assertEquals(List.of(1, Store.FORMAT), List.of(preview.fromFormat(), preview.toFormat()));
            assertEquals(Optional.empty(), preview.backup());
            assertEquals(1, StoredBoard.format(board));
            Diagnosis.Finding finding = finding(board);
            assertEquals("ok", finding.level());
            assertTrue(finding.message().contains("kanban upgrade"), finding.message());
        }
        assertEquals(definition, stored.definition());
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void anUpgradedBoardHasTheSchemaOfANewOneAndAllItsRows(String database) throws IOException {
        StoredBoard stored = StoredBoard.of(1, database, home);
        try (Board board = stored.opener().open();
                Board other = stored.opener().open()) {
            List<String> before = StoredBoard.contents(other);
            Upgrade upgrade = board.maintenance().upgrade();

            assertEquals(database.equals("file"), upgrade.backup().isPresent());
            assertEquals(Store.FORMAT, StoredBoard.format(other));
            assertEquals(before, StoredBoard.contents(other));
            assertEquals(
                    List.of(new UpgradeDao.UpgradeRow(
                            1,
                            Store.FORMAT,
                            StoredBoard.NOW.toEpochMilli(),
                            "ada",
                            upgrade.backup().map(Path::toString).orElse(null))),
                    StoredBoard.upgrades(other));
            assertTrue(
                    finding(other).message().contains("by ada"), finding(other).message());
            other.claims().complete(ClaimRef.of(4, "0".repeat(31) + "3"), null);

            Upgrade again = other.maintenance().upgrade();
            assertEquals(Store.FORMAT, again.fromFormat());
            assertEquals(Optional.empty(), again.backup());
        }
        StoredBoard fresh = StoredBoard.absent(database, home);
        try (Board board = fresh.opener().openOrCreate()) {
            assertEquals(Store.FORMAT, StoredBoard.format(board));
            assertEquals(List.of(), StoredBoard.upgrades(board));
        }
        assertEquals(fresh.definition(), stored.definition());
    }

    @Test
    void anUpgradeThatFailsLeavesNoBackup() throws IOException {
        try (Board board = StoredBoard.of(1, "file", home).opener().open()) {
            Boards.storeOf(board).write(write -> write.handle().execute("CREATE TABLE upgrades (mine integer)"));
            KanbanException refused = assertThrows(
                    KanbanException.class, () -> board.maintenance().upgrade());
            assertTrue(refused.getMessage().contains("upgrades"), refused.getMessage());
            try (Stream<Path> left =
                    Files.list(Boards.storeOf(board).boardLocation().backups())) {
                assertEquals(List.of(), left.toList());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void aScriptThatFailsChangesNothing(String database) throws IOException {
        StoredBoard stored = StoredBoard.of(1, database, home);
        try (Board board = stored.opener().open()) {
            Boards.storeOf(board)
                    .write(transaction -> transaction.handle().execute("CREATE TABLE upgrades (mine integer)"));
            List<String> definition = stored.definition();

            KanbanException failure = assertThrows(KanbanException.class, board.maintenance()::upgrade);

            assertTrue(failure.getMessage().contains("already exists"), failure.getMessage());
            assertEquals(1, StoredBoard.format(board));
            assertEquals(definition, stored.definition());
            assertEquals(11, board.tasks().create(NewTask.titled("new").build()).id());
        }
    }

    @Test
    void theBackupOutlastsRotationAndTakesTheBoardBack() throws IOException {
        StoredBoard stored = StoredBoard.of(1, "file", home);
        try (Board board = stored.opener().open()) {
            Path backup = board.maintenance().upgrade().backup().orElseThrow();
            for (int i = 0; i < 3; i++) {
                board.tasks().create(NewTask.titled("later").build());
                assertTrue(MaintenanceInternals.of(board)
                        .rotateBackups(Duration.ZERO, 1)
                        .isPresent());
            }

            assertEquals(10, stored.opener().restore(backup).tasks());

            assertEquals(1, StoredBoard.format(board));
            assertEquals(
                    14,
                    board.tasks()
                            .create(NewTask.titled("after the restore").build())
                            .id());
            assertNotEquals(backup, board.maintenance().upgrade().backup().orElseThrow());
            assertTrue(Files.exists(backup));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aRecoveredBoardKeepsItsFormat(int format) throws IOException {
        StoredBoard stored = StoredBoard.of(format, "file", home);
        StoredBoard recovered = StoredBoard.absent("file", home);
        assertTrue(stored.opener().recover(recovered.directory()).complete());
        try (Board before = stored.opener().open();
                Board after = recovered.opener().open()) {
            assertEquals(format, StoredBoard.format(after));
            assertEquals(finding(before).message(), finding(after).message());
        }
    }

    private static Diagnosis.Finding finding(Board board) {
        return board.maintenance().quickDoctor().findings().stream()
                .filter(finding -> finding.check().equals("upgrades"))
                .findFirst()
                .orElseThrow();
    }
}
