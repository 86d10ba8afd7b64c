package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Cleanup;
import io.kanban.Diagnosis;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Recovery;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Maintenance of a file board that has tables and columns beyond those of its format. */
class ExtendedSchemaTest extends MaintenanceTestBase {
    private static final String NOTES = "CREATE TABLE notes (task_id INTEGER, text TEXT)";

    private void alter(String... statements) throws SQLException {
        board.close();
        query(files.database(), statements);
        board = opener().open();
    }

    private Recovery recover() {
        board.close();
        return opener().recover(folder.resolve("recovered"));
    }

    private static List<String> in(Path directory, String query) throws SQLException {
        return query(new BoardFiles(directory).database(), query);
    }

    /** Tasks 1 to 200 are stored before the columns exist, and task 201 after. */
    private void addColumnsToAFilledBoard() throws SQLException {
        fill(200);
        alter(
                "ALTER TABLE tasks ADD COLUMN colour TEXT NOT NULL DEFAULT 'grey'",
                "ALTER TABLE tasks ADD COLUMN content TEXT",
                "ALTER TABLE tasks ADD COLUMN data TEXT",
                "ALTER TABLE tasks ADD COLUMN weight REAL DEFAULT 0.5",
                "ALTER TABLE board ADD COLUMN motto TEXT");
        create("after");
        alter(
                "UPDATE tasks SET colour = 'red', content = 'kept', data = 'no JSON', weight = 2.25 WHERE id = 201",
                "UPDATE board SET motto = 'onward'");
    }

    private static void assertAddedColumnsSurvive(Path directory) throws SQLException {
        assertEquals(
                List.of("200 grey - - 0.5", "1 red kept no JSON 2.25"),
                in(
                        directory,
                        "SELECT concat_ws(' ', count(*), colour, ifnull(content, '-'), ifnull(data, '-'), weight)"
                                + " FROM tasks GROUP BY colour, content, data, weight ORDER BY colour"));
        assertEquals(List.of("onward"), in(directory, "SELECT motto FROM board"));
    }

    @Test
    void recoverKeepsAddedColumnsAndGivesOlderRowsTheDefault() throws Exception {
        addColumnsToAFilledBoard();
        Recovery recovery = recover();
        assertTrue(recovery.complete(), recovery::toString);
        assertAddedColumnsSurvive(recovery.directory());
    }

    @Test
    void recoverFindsRowsOfBothLengthsOnPagesThatNoTreeLeadsTo() throws Exception {
        addColumnsToAFilledBoard();
        wreck(pages("tasks", "internal").get(0));
        Recovery recovery = recover();
        assertTrue(recovery.complete(), recovery::toString);
        assertAddedColumnsSurvive(recovery.directory());
    }

    @Test
    void recoverNamesWhatItLeavesOut() throws Exception {
        create("a");
        alter(NOTES, "INSERT INTO notes VALUES (1, 'mine')", "ALTER TABLE tasks ADD COLUMN twice INTEGER AS (id * 2)");
        Recovery recovery = recover();
        assertFalse(recovery.complete());
        assertSays("table notes", recovery.notes());
        assertSays("column tasks.twice", recovery.notes());
        assertEquals(List.of("a"), in(recovery.directory(), "SELECT title FROM tasks"));
    }

    @Test
    void recoverNoticesTheRowsOfATableWhoseDefinitionIsLost() throws Exception {
        create("a");
        // The long comment gives the definition the schema's last page to itself.
        alter("CREATE TABLE notes (a, b, c /*" + "x".repeat(3_900) + "*/)", "INSERT INTO notes VALUES (1, 2, 3)");
        List<Long> schema = pages("sqlite_schema", "leaf");
        wreck(schema.get(schema.size() - 1));
        Recovery recovery = recover();
        assertFalse(recovery.complete());
        assertSays("a table whose definition is lost", recovery.notes());
    }

    @Test
    void aBackupRestoresEveryTableAndColumn() throws Exception {
        addColumnsToAFilledBoard();
        alter(NOTES, "INSERT INTO notes VALUES (1, 'mine')");
        Path backup = board.maintenance().backup(folder.resolve("backup")).file();
        Path restored = folder.resolve("restored");
        Kanban.at(restored).restore(backup);
        assertAddedColumnsSurvive(restored);
        assertEquals(List.of("mine"), in(restored, "SELECT text FROM notes"));
    }

    @Test
    void aRestoreReusesNoIdOfABoardWithAddedColumns() throws Exception {
        Path backup = board.maintenance().backup(folder.resolve("backup")).file();
        alter("ALTER TABLE tasks ADD COLUMN colour TEXT", "ALTER TABLE events ADD COLUMN colour TEXT");
        fill(4);
        board.close();
        assertEquals(5, opener().restore(backup).nextTaskId());
    }

    @Test
    void gcKeepsWhatAnUnknownTableRefersToAndNamesTheRowsThatItLeaves() throws Exception {
        long pinned = done(NewTask.titled("pinned"));
        long followed = done(NewTask.titled("followed"));
        alter(
                NOTES,
                "CREATE TABLE \"my pins\" (task INTEGER REFERENCES tasks (id))",
                "CREATE TABLE followers (task_id INTEGER REFERENCES tasks (id) ON DELETE CASCADE)",
                "INSERT INTO \"my pins\" VALUES (" + pinned + ")",
                "INSERT INTO followers VALUES (" + followed + ")");
        clock.advance(Duration.ofDays(2));
        Cleanup cleanup = board.maintenance().gc(Duration.ofDays(1));
        assertEquals(List.of(pinned), ids(board));
        assertEquals(Set.of(pinned), cleanup.kept().keySet());
        assertSays("my pins", cleanup.kept().get(pinned));
        assertEquals(1, notices.size(), notices::toString);
        assertSays("table notes", notices);
        assertEquals(List.of(), cleanup.warnings(), "a warning makes the command exit 1, and no later gc clears it");
    }

    @Test
    void maintenanceWorksBesideAVirtualTableWhoseExtensionIsNotLoaded() throws Exception {
        done(NewTask.titled("old"));
        alter(
                "PRAGMA writable_schema = ON",
                "INSERT INTO sqlite_schema VALUES ('table', 'vectors', 'vectors', 0,"
                        + " 'CREATE VIRTUAL TABLE vectors USING vec0(embedding)')");
        clock.advance(Duration.ofDays(2));
        assertEquals(1, board.maintenance().gc(Duration.ofDays(1)).tasks());
        assertEquals(List.of(), ids(board));
        create("new");
        assertEquals(1, board.maintenance().backup(folder.resolve("backup")).tasks());
        assertHealthy(board.maintenance().doctor());
    }

    @Test
    void theDoctorNamesWhatIsNotPartOfTheFormat() throws Exception {
        alter(NOTES, "ALTER TABLE tasks ADD COLUMN colour TEXT");
        try (Board reopened = opener().open()) {
            Diagnosis diagnosis = reopened.maintenance().doctor();
            assertHealthy(diagnosis);
            assertSays("table notes", diagnosis.findings());
            assertSays("column tasks.colour", diagnosis.findings());
        }
    }
}
