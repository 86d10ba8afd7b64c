package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.Restoration;
import io.kanban.TaskStatus;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileTrees;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.Processes;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.sqlite.OpenFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RestoreTest extends MaintenanceTestBase {
    private Path backup() {
        return board.maintenance().backup(folder.resolve("backup")).file();
    }

    private Restoration restore(Path file) {
        board.close();
        Restoration restored = opener().restore(file);
        reopen();
        assertHealthy(board.maintenance().doctor());
        return restored;
    }

    @Test
    void bringsBackTheBackupAndKeepsTheReplacedBoard() {
        board.tasks().attach(create("early"), "f", bytes("old"));
        Path file = backup();
        board.tasks().attach(create("late"), "g", bytes("new"));
        board.tasks().edit(1, task -> task.title("renamed"));
        board.maintenance().reindex();
        Restoration restored = restore(file);
        assertEquals(List.of(1L), ids(board));
        assertArrayEquals(bytes("old"), board.tasks().attachmentContent(1, "f"));
        assertEquals(1, board.maintenance().search("early", 5).size());
        assertEquals("wal", opener().readJournalMode());
        try (Board replaced = Kanban.open(restored.replaced().orElseThrow())) {
            assertArrayEquals(bytes("new"), replaced.tasks().attachmentContent(2, "g"));
        }
        restore(restored.replaced().orElseThrow());
        assertEquals(List.of(1L, 2L), ids(board));
    }

    @Test
    void interruptsOpenRunsAndPausesEveryLane() {
        long rerun = create("rerun");
        long once = create(NewTask.titled("once").lane("other").maxAttempts(1));
        ClaimRef stale = claim(rerun);
        claim(once);
        Restoration restored = restore(backup());
        assertEquals(List.of(rerun, once), restored.interrupted());
        assertEquals(List.of("default", "other"), restored.pausedLanes());
        assertEquals(
                Optional.of("interrupted"), board.tasks().runs(rerun).get(0).outcome());
        assertEquals(TaskStatus.BLOCKED, board.tasks().get(once).status());
        assertThrows(ConflictException.class, () -> board.claims().complete(stale, null));
        assertEquals(Optional.empty(), board.claims().claim(ClaimRequest.any()));
        board.lanes().resume("default");
        assertEquals(
                0, board.claims().claim(ClaimRequest.any()).orElseThrow().task().attempts());
    }

    @Test
    void newIdsPassThoseOfTheOldFileEvenIfItsHeaderIsGone() throws IOException {
        create("early");
        Path file = backup();
        fill(40);
        long comment = board.tasks().comment(1, "late").id();
        long event = board.events().latestId();
        board.close();
        overwrite(files.database(), 0, new byte[100]);
        assertEquals(42, restore(file).nextTaskId());
        board.lanes().resume("default");
        assertEquals(42, done(NewTask.titled("next")));
        assertEquals(21, board.tasks().runs(42).get(0).id());
        assertTrue(board.tasks().comment(1, "next").id() > comment);
        assertEquals(
                "restored",
                board.events().since(event).findFirst().orElseThrow().kind());
    }

    @Test
    void newIdsPassThoseOfLogsAndWorkspaces() throws IOException {
        create("early");
        Path file = backup();
        log(1, 3);
        log(70, 1);
        board.close();
        Files.delete(files.database());
        assertEquals(71, restore(file).nextTaskId());
        Files.createDirectory(boardLocation().workspaces().resolve("90"));
        restore(file);
        assertEquals(91, create("next"));
        board.lanes().resume("default");
        assertEquals(4, board.claims().claimTask(1, ClaimRequest.any()).run().number());
    }

    @Test
    void verifiesBeforeItTouchesAnything() throws IOException {
        create("a precious title");
        Path file = backup();
        create("late");
        overwrite(file, contents(file).indexOf("precious"), bytes("q"));
        assertSays("checksum", assertThrows(InvalidInputException.class, () -> opener().restore(file)));
        truncate(file, PAGE * 3);
        for (Path unfit : List.of(file, folder.resolve("none"), folder, home, files.database())) {
            assertThrows(InvalidInputException.class, () -> opener().restore(unfit), unfit::toString);
        }
        assertEquals(List.of(1L, 2L), ids(board));
        assertFalse(Files.exists(home.resolve("replaced")) || Files.exists(home.resolve(".restoring")));
    }

    @Test
    void refusesWhileAnotherProcessHoldsTheFile() throws Exception {
        Path file = backup();
        board.close();
        Process holder = new ProcessBuilder("sleep", "60")
                .redirectInput(files.database().toFile())
                .start();
        try {
            assertSays("pid " + holder.pid(), assertThrows(ConflictException.class, () -> opener().restore(file)));
        } finally {
            holder.destroyForcibly().waitFor();
        }
        restore(file);
    }

    @Test
    void refusesWhileAnAttemptLives() throws Exception {
        Path file = backup();
        create(NewTask.titled("work").shell("true"));
        Process worker = new ProcessBuilder("sleep", "60").start();
        try {
            Supervision supervision = BoardInternals.of(board).supervision();
            Attempt attempt = supervision
                    .pass(List.of(), new DispatchRequest(List.of(), null, 1, Set.of()))
                    .claimed()
                    .get(0);
            supervision.started(List.of(new Supervision.Start(
                    attempt.run().id(),
                    attempt.token(),
                    Processes.identify(worker.pid()).orElseThrow())));
            board.close();
            assertEquals(
                    "attempts_live",
                    assertThrows(ConflictException.class, () -> opener().restore(file))
                            .code());
        } finally {
            worker.destroyForcibly().waitFor();
        }
        assertEquals(0, restore(file).tasks());
    }

    @Test
    void barsOtherRestoresAndKeepsTheJournalMode() {
        Path file = backup();
        try (DispatcherLock other = DispatcherLock.acquire(home.resolve("restore.lock"), "restore")) {
            assertTrue(other.isIntact());
            assertThrows(ConflictException.class, () -> opener().restore(file));
        }
        board.close();
        opener().switchJournalMode("delete");
        restore(file);
        assertEquals("delete", opener().readJournalMode());
    }

    @Test
    void aSwapThatStopsHalfWayLeavesAQuarantineAndCanBeRepeated() throws IOException {
        board.tasks().attach(create("early"), "f", bytes("x"));
        Path file = backup();
        create("late");
        board.close();
        Files.createDirectories(files.journal().resolve("in the way"));
        assertThrows(BoardUnusableException.class, () -> opener().restore(file));
        FileTrees.delete(files.journal());
        assertSays("restore was interrupted", assertThrows(BoardDamagedException.class, this::reopen));
        Files.delete(files.database());
        assertEquals(3, restore(file).nextTaskId());
    }

    @Test
    void barsOpenersWhileItWorks() {
        create("a");
        Path file = backup();
        board.close();
        List<KanbanException> refusals = new ArrayList<>();
        Path other = folder.resolve("other");
        Kanban.openOrCreate(other).close();
        // The notice about another board's backup comes while the board is offline.
        Kanban.at(other)
                .notices(notice -> refusals.add(
                        assertThrows(TryLaterException.class, Kanban.at(other).patience(Duration.ofMillis(50))::open)))
                .restore(file);
        assertEquals(1, refusals.size());
    }

    @Test
    void makesABoardWhereThereIsNoneAndServesABoardThatStayedOpen() {
        create("early");
        Path file = backup();
        assertEquals(
                Optional.empty(),
                Kanban.at(folder.resolve("new/place")).restore(file).replaced());
        assertHealthy(Kanban.at(folder.resolve("new/place")).doctor());
        create("late");
        OpenFiles.raiseQuarantine(files, "a test");
        opener().restore(file);
        assertEquals(List.of(1L), ids(board));
        assertEquals(3, create("after"));
    }
}
