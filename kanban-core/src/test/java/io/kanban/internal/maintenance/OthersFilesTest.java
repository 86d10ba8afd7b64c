package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The tools leave alone what is not the board's, and what is only out of place. */
class OthersFilesTest extends MaintenanceTestBase {
    private Path backup() {
        return board.maintenance().backup(folder.resolve("backup")).file();
    }

    @Test
    void noBoardIsMadeAroundSomebodyElsesLogs() throws IOException {
        Path project = folder.resolve("project");
        Files.writeString(Files.createDirectories(project.resolve("logs/1")).resolve("january"), "kept");
        Path file = backup();

        assertSays(
                "logs is there already", assertThrows(InvalidInputException.class, () -> Kanban.openOrCreate(project)));
        assertThrows(InvalidInputException.class, () -> Kanban.at(project).restore(file));
        assertArrayEquals(new String[] {"logs"}, project.toFile().list());
    }

    @Test
    void onlyADirectoryOfItsOwnIsHiddenFromGit() throws IOException {
        assertEquals("*\n", Files.readString(home.resolve(".gitignore")));
        Kanban.openOrCreate(folder).close();
        assertFalse(Files.exists(folder.resolve(".gitignore")));
    }

    @Test
    void aBackupDoesNotReplaceAnotherBoardThatIsInUse() {
        Path file = backup();
        Path other = folder.resolve("other");
        try (Board used = Kanban.openOrCreate(other)) {
            used.tasks().create(NewTask.titled("theirs").build());
        }
        assertEquals(
                "other_board",
                assertThrows(ConflictException.class, () -> Kanban.at(other).restore(file))
                        .code());
        try (Board used = Kanban.open(other)) {
            assertEquals("theirs", used.tasks().get(1).title());
        }
    }

    @Test
    void theJournalModeOutlivesALostHeader() throws IOException {
        board.close();
        opener().switchJournalMode("delete");
        reopen();
        create("t");
        Path file = backup();
        board.close();
        Path recovered = opener().recover(folder.resolve("recovered")).directory();
        assertEquals("delete", Kanban.at(recovered).readJournalMode());

        overwrite(files.database(), 0, new byte[100]);
        opener().restore(file);
        assertEquals("delete", opener().readJournalMode());
    }

    @Test
    void aDatabaseThatWasOnlyMovedAsideCanBePutBackAfterTheDoctor() throws IOException {
        create("t");
        board.close();
        Path aside = Files.move(files.database(), folder.resolve("aside"));
        assertEquals("damaged", opener().doctor().status());
        Files.move(aside, files.database());
        reopen();
        assertEquals(List.of(1L), ids(board));
    }

    @Test
    void theDoctorQuarantinesNoOtherProgramsDatabase() throws Exception {
        Path other = Files.createDirectory(folder.resolve("other"));
        query(other.resolve("board.db"), "CREATE TABLE theirs (a)");
        assertEquals("unusable", Kanban.at(other).doctor().status());
        assertFalse(Files.exists(other.resolve("quarantine")) || Files.exists(other.resolve("evidence")));
    }

    @Test
    void aLostAttachmentIsDamageAndStopsNothingElse() throws IOException {
        Files.delete(board.tasks().attach(create("t"), "f", bytes("x")).path().orElseThrow());
        assertSays(
                "its file is missing",
                assertThrows(BoardDamagedException.class, () -> board.tasks().attachmentContent(1, "f")));
        assertEquals(2, create("next"));
    }
}
