package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Recovery;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.sqlite.GuardedConnection;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecoverTest extends MaintenanceTestBase {
    private int recoveries;

    /** Recovers, and checks that the source is unchanged and the result sound. */
    private Recovery recover() throws IOException {
        Map<Path, String> before = snapshot();
        Recovery recovery = opener().recover(folder.resolve("new" + ++recoveries));
        assertEquals(before, snapshot());
        assertHealthy(Kanban.at(recovery.directory()).doctor());
        return recovery;
    }

    private Map<Path, String> snapshot() throws IOException {
        Map<Path, String> state = new TreeMap<>();
        try (Stream<Path> all = Files.walk(home)) {
            for (Path path : all.toList()) {
                state.put(
                        path,
                        Files.readAttributes(path, "size,lastModifiedTime,fileKey")
                                .toString());
            }
        }
        return state;
    }

    private static Recovery.Table table(Recovery recovery, String name) {
        return recovery.tables().stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> rows(Path database) throws SQLException {
        List<String> rows = new ArrayList<>();
        for (String table :
                List.of("tasks", "edges", "runs", "comments", "attachments", "lanes", "resources", "events")) {
            String columns = String.join(
                    " || ',' || ",
                    query(database, "SELECT 'quote(\"' || name || '\")' FROM pragma_table_info('" + table + "')"));
            rows.addAll(query(
                    database,
                    "SELECT " + columns + " FROM " + table
                            + (table.equals("events") ? " WHERE kind <> 'recovered'" : "")));
        }
        return rows;
    }

    private void assertComplete(List<String> expected) throws Exception {
        Recovery recovery = recover();
        assertTrue(recovery.complete(), recovery::toString);
        assertEquals(expected, rows(new BoardFiles(recovery.directory()).database()));
    }

    private List<String> richBoard() throws SQLException {
        fill(600);
        create(NewTask.titled("größe")
                .priority(-70_000)
                .body("long ".repeat(9_000))
                .shell("true")
                .env("A", "b")
                .after(1)
                .afterAny(599));
        board.tasks().comment(2, "remark");
        board.tasks().attach(2, "f", bytes("content"));
        board.lanes().set("slow", lane -> lane.limit(2));
        board.lanes().setResource("gpu", 3);
        claim(400);
        board.close();
        return rows(files.database());
    }

    @Test
    void losesNothingToDamagedIndexesAnInteriorPageOrTheFirstPage() throws Exception {
        List<String> rows = richBoard();
        List<Long> indexes = List.of(
                pages("tasks_key", "leaf").get(0), pages("tasks_queue", "leaf").get(0));
        long interior = pages("tasks", "internal").get(0);
        for (long page : indexes) {
            wreck(page);
        }
        assertComplete(rows);
        wreck(interior);
        assertComplete(rows);
        wreck(1);
        assertComplete(rows);
    }

    @Test
    void countsLostTasksAndKeepsTheirHistoryAndTheirChildrenBack() throws Exception {
        long parent = create("parent");
        board.tasks().comment(parent, "still here");

        board.tasks()
                .createAll(Collections.nCopies(
                        200, NewTask.titled("filler " + "x".repeat(200)).build()));
        long child = create(NewTask.titled("child").after(parent));
        long first = pages("tasks", "leaf").get(0);
        long lost = Long.parseLong(query(files.database(), "SELECT ncell FROM dbstat WHERE pageno = " + first)
                .get(0));
        wreck(first);
        Recovery recovery = recover();
        assertFalse(recovery.complete());
        assertEquals(
                List.of(child - lost, OptionalLong.of(lost)),
                List.of(
                        table(recovery, "tasks").kept(),
                        table(recovery, "tasks").lost()));
        try (Board recovered = Kanban.open(recovery.directory())) {
            assertEquals(TaskStatus.BLOCKED, recovered.tasks().get(parent).status());
            assertEquals("still here", recovered.tasks().comments(parent).get(0).text());
            assertEquals(TaskStatus.TODO, recovered.tasks().get(child).status());
        }
    }

    @Test
    void blocksWhatWouldRunWronglyAfterALoss() throws Exception {
        long parent = create("parent");
        long child = create(NewTask.titled("child").after(parent));
        long running = claim(create("running")).taskId();
        long garbled = create(NewTask.titled("garbled").shell("true"));
        tamper("UPDATE tasks SET command = '[1]' WHERE id = " + garbled);
        long cut = create(NewTask.titled("cut").payload("p".repeat(20_000)));
        for (long page : List.of(
                pages("edges", "leaf").get(0),
                pages("runs", "leaf").get(0),
                pages("tasks", "overflow").get(1))) {
            wreck(page);
        }
        Recovery recovery = recover();
        assertEquals(OptionalLong.of(1), table(recovery, "edges").lost());
        assertEquals(OptionalLong.of(1), table(recovery, "runs").lost());
        try (Board recovered = Kanban.open(recovery.directory())) {
            assertEquals(
                    List.of(child, running, garbled, cut),
                    recovered
                            .tasks()
                            .list(TaskQuery.builder().status(TaskStatus.BLOCKED).build())
                            .map(Task::id)
                            .toList());
            assertEquals("cut", recovered.tasks().get(cut).title());
        }
    }

    @Test
    void noticesARowThatDroppedOutOfItsPage() throws Exception {
        board.tasks().comment(create("a"), "one");
        board.tasks().comment(1, "two");
        overwrite(files.database(), (pages("comments", "leaf").get(0) - 1) * PAGE + 3, new byte[] {0, 1});
        assertEquals(OptionalLong.of(1), table(recover(), "comments").lost());
    }

    @Test
    void neverClaimsMoreThanItHasWhateverPageIsHit() throws Exception {
        List<String> rows = richBoard();
        byte[] sound = Files.readAllBytes(files.database());
        Random random = new Random(Long.getLong("seed", 7));
        for (int round = 0; round < Integer.getInteger("rounds", 6); round++) {
            Files.write(files.database(), sound);
            long page = 1L + random.nextInt(sound.length / PAGE);
            if (round % 3 == 0) {
                truncate(files.database(), Math.max(30, page) * PAGE - random.nextInt(PAGE));
            } else {
                byte[] noise = new byte[round % 3 == 1 ? PAGE : 512];
                random.nextBytes(noise);
                overwrite(
                        files.database(),
                        (page - 1) * PAGE + (long) random.nextInt(PAGE / noise.length) * noise.length,
                        noise);
            }
            Recovery recovery = recover();
            assertEquals(
                    recovery.complete(),
                    rows.equals(rows(new BoardFiles(recovery.directory()).database())),
                    round + ": " + recovery);
        }
    }

    @Test
    void readsCommitsThatAreOnlyInTheWalAndSeesABreakInIt() throws Exception {
        for (int i = 0; i < 4; i++) {
            create("in the wal");
        }
        Recovery whole = recover();
        assertTrue(whole.complete() && table(whole, "tasks").kept() == 4, whole::toString);
        Path copy = Files.createDirectory(folder.resolve("copy"));
        for (Path file : List.of(files.database(), files.wal())) {
            Files.writeString(copy.resolve(file.getFileName()), contents(file), StandardCharsets.ISO_8859_1);
        }
        Path wal = new BoardFiles(copy).wal();
        overwrite(wal, Files.size(wal) / 3, bytes("broken"));
        Recovery partial = Kanban.at(copy).recover(folder.resolve("partial"));
        assertFalse(partial.complete());
        assertSays("WAL is broken", partial.notes());
    }

    @Test
    void undoesATransactionThatARollbackJournalShowsUnfinished() throws Exception {
        fill(600);
        board.close();
        opener().switchJournalMode("delete");
        List<String> rows = rows(files.database());
        try (GuardedConnection writer = GuardedConnection.open(files, false, Duration.ZERO);
                Statement statement = writer.connection().createStatement()) {
            statement.execute("PRAGMA cache_size = 10");
            statement.execute("BEGIN");
            statement.execute("UPDATE tasks SET title = 'uncommitted'");
            assertSays("uncommitted", contents(files.database()));
            assertComplete(rows);
        }
    }

    @Test
    void takesTheEvidenceOfFilesThatWereDeletedUnderAWriter() throws IOException {
        fill(4);
        Files.delete(files.wal());
        assertThrows(BoardDamagedException.class, () -> create("refused"));
        board.close();
        Recovery recovery = recover();
        assertTrue(recovery.complete() && table(recovery, "tasks").kept() == 4, recovery::toString);
    }

    @Test
    void believesTheLogsThatWorkIsMissing() throws IOException {
        Files.delete(board.tasks().attach(create("a"), "f", bytes("x")).path().orElseThrow());
        assertEquals(OptionalLong.of(1), table(recover(), "attachments").lost());
        log(9, 1);
        Recovery recovery = recover();
        assertSays("the logs show", recovery.notes());
        try (Board recovered = Kanban.open(recovery.directory())) {
            assertEquals(
                    10, recovered.tasks().create(NewTask.titled("next").build()).id());
            assertTrue(Files.exists(BoardInternals.of(recovered).boardLocation().logFile(9, 1)));
        }
    }

    @Test
    void refusesWhatItCannotDoAndLeavesNothing() throws Exception {
        board.close();
        for (Path unfit : List.of(home, home.resolve("inside"), folder, Files.createFile(folder.resolve("file")))) {
            assertThrows(InvalidInputException.class, () -> opener().recover(unfit), unfit::toString);
        }
        Path to = folder.resolve("new");
        query(files.database(), "PRAGMA user_version = " + (Store.FORMAT + 1));
        assertThrows(BoardUnusableException.class, () -> opener().recover(to));
        truncate(files.database(), 0);
        assertThrows(BoardDamagedException.class, () -> opener().recover(to));
        assertFalse(Files.exists(to));
    }
}
