package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardCopy;
import io.kanban.Cleanup;
import io.kanban.Diagnosis;
import io.kanban.Kanban;
import io.kanban.internal.engine.Boards;
import io.kanban.testing.MovableClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Copying and maintenance where a database has tables and columns beyond those of the board's format. */
class ExtendedServerSchemaTest extends PostgresTestBase {
    private Board file(String name, String... statements) {
        Board board = closing(Kanban.at(temporary.resolve(name)).openOrCreate());
        List.of(statements).forEach(statement -> execute(board, statement));
        return board;
    }

    private static void execute(Board board, String statement) {
        Boards.storeOf(board).write(write -> write.handle().execute(statement));
    }

    @Test
    void aCopyToTheServerNamesWhatItLeavesOut() {
        Board source = file(
                "source",
                "CREATE TABLE notes (text TEXT)",
                "ALTER TABLE tasks ADD COLUMN colour TEXT",
                "ALTER TABLE comments ADD COLUMN content TEXT",
                "ALTER TABLE board ADD COLUMN motto TEXT");
        source.tasks().create(task("t"));
        BoardCopy copy = Kanban.copy(source, board());
        assertEquals(
                List.of("table notes", "column tasks.colour", "column comments.content", "column board.motto"),
                copy.leftOut());
        assertEquals(List.of("t"), query("SELECT title FROM tasks"));
    }

    @Test
    void aCopyFromTheServerNamesWhatItLeavesOut() {
        Board source = board();
        source.tasks().create(task("t"));
        assertEquals(List.of(), Kanban.copy(source, file("whole")).leftOut());
        query("CREATE TABLE notes (text text); ALTER TABLE tasks ADD COLUMN content text");
        assertEquals(
                List.of("table notes", "column tasks.content"),
                Kanban.copy(source, file("partial")).leftOut());
    }

    @Test
    void aColumnThatBothBoardsHaveIsCopiedWithTheDefaultOfOlderRows() {
        String add = "ALTER TABLE tasks ADD COLUMN content text NOT NULL DEFAULT 'default'";
        Board source = file("source");
        source.tasks().create(task("before"));
        execute(source, add);
        source.tasks().create(task("after"));
        execute(source, "UPDATE tasks SET content = 'own' WHERE id = 2");
        Board target = board();
        query("ALTER TABLE tasks ADD COLUMN content text");
        assertEquals(List.of(), Kanban.copy(source, target).leftOut());
        assertEquals(List.of("default", "own"), query("SELECT content FROM tasks ORDER BY id"));
    }

    @Test
    void gcKeepsWhatAnUnknownTableRefersToAndTheDoctorNamesThatTable() {
        MovableClock clock = new MovableClock();
        Board board = closing(at(cluster.url(schema)).clock(clock).openOrCreate());
        board.tasks().createAll(List.of(task("pinned"), task("free")));
        board.tasks().cancel(List.of(1L, 2L));
        query("CREATE TABLE pins (task bigint REFERENCES tasks (id)); INSERT INTO pins VALUES (1)");
        clock.advance(Duration.ofDays(2));
        Cleanup cleanup = board.maintenance().gc(Duration.ofDays(1));
        assertEquals(Map.of(1L, "a row of the table pins refers to it"), cleanup.kept());
        assertEquals(List.of("pinned"), query("SELECT title FROM tasks"));
        assertTrue(board.maintenance().doctor().findings().stream()
                .anyMatch(finding -> finding.message().contains("table pins")));
    }

    @Test
    void theDoctorMissesADeclaredTable() {
        Board board = board();
        query("DROP TABLE comments");
        Diagnosis diagnosis = board.maintenance().doctor();
        assertEquals("damaged", diagnosis.status());
        assertTrue(diagnosis.problems().stream()
                .anyMatch(finding -> finding.message().equals("the table comments is missing")));
    }
}
