package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Cleanup;
import io.kanban.Completion;
import io.kanban.Event;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.TryLaterException;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.store.sqlite.GuardedConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GcTest extends MaintenanceTestBase {
    private static final Duration WEEK = Duration.ofDays(7);

    /** Collects, and checks that the preview foretold it and that the board is sound. */
    private Cleanup gc() {
        List<Long> before = ids(board);
        long lastEvent = board.events().latestId();
        Cleanup preview = board.maintenance().previewGc(WEEK);
        assertEquals(before, ids(board));
        assertEquals(lastEvent, board.events().latestId());
        Cleanup cleanup = board.maintenance().gc(WEEK);
        assertEquals(
                List.of(preview.tasks(), preview.runs(), preview.fileBytes(), preview.kept()),
                List.of(cleanup.tasks(), cleanup.runs(), cleanup.fileBytes(), cleanup.kept()));
        assertEquals(before.size() - cleanup.tasks(), ids(board).size());
        assertHealthy(board.maintenance().doctor());
        return cleanup;
    }

    @Test
    void removesOldFinalTasksWithAllThatIsTheirs() throws IOException {
        long old = done(NewTask.titled("old").key("k"));
        board.tasks().comment(old, "remark");
        Path attachment = board.tasks().attach(old, "f", bytes("data")).path().orElseThrow();
        Path log = log(old, 1);
        board.tasks().archive(List.of(done(NewTask.titled("archived"))));
        long waiting = create("waiting");
        clock.advance(WEEK);
        long recent = done(NewTask.titled("recent"));
        Path recentLog = log(recent, 1);
        Cleanup cleanup = gc();
        assertEquals(List.of(waiting, recent), ids(board));
        assertEquals(List.of(2L, 2L, 10L), List.of(cleanup.tasks(), cleanup.runs(), cleanup.fileBytes()));
        assertFalse(Files.exists(log.getParent()) || Files.exists(attachment.getParent()));
        assertTrue(Files.exists(recentLog));
        assertEquals(1, board.stats().counts().get(TaskStatus.DONE));
        assertTrue(
                board.tasks().create(NewTask.titled("again").key("k").build()).created());
    }

    @Test
    void noIdIsUsedAgain() {
        long task = done(NewTask.titled("only"));
        long run = board.tasks().runs(task).get(0).id();
        long event = board.events().latestId();
        clock.advance(WEEK);
        gc();
        clock.advance(WEEK);
        gc();
        long next = done(NewTask.titled("next"));
        assertTrue(next > task && board.tasks().runs(next).get(0).id() > run);
        assertEquals(
                List.of("gc", "created", "claimed", "completed"),
                board.events().since(event).map(Event::kind).toList());
    }

    @Test
    void keepsWhatLiveTasksNeed() {
        long grandparent = done(NewTask.titled("grandparent"));
        long parent = done(NewTask.titled("parent").after(grandparent));
        long child = create(NewTask.titled("child").after(parent));
        long base = done(NewTask.titled("base").workspace("worktree"));
        long branch = create(NewTask.titled("branch").shell("true").workspace("worktree:task:" + base));
        clock.advance(WEEK);
        assertEquals(Set.of(parent, base), gc().kept().keySet());
        assertEquals(List.of(parent, child, base, branch), ids(board));
        assertEquals(List.of(), board.tasks().get(parent).after());
    }

    @Test
    void aTaskThatStaysCanStillBeRetriedThroughItsParents() throws IOException {
        long failed = create("failed");
        long skipped = create(NewTask.titled("skipped").after(failed));
        long last = create(NewTask.titled("last").after(skipped));
        board.claims().failPermanently(claim(failed), "no");
        Files.createDirectories(boardLocation().workspaces().resolve(Long.toString(last)));
        clock.advance(WEEK);
        assertEquals(Set.of(failed, skipped, last), gc().kept().keySet());
        board.tasks().retry(List.of(failed));
        assertEquals(TaskStatus.TODO, board.tasks().get(last).status());
    }

    @Test
    void removesAChainWhoseChildrenAreOlderThanTheirParents() {
        board.tasks()
                .createAll(IntStream.range(0, 60)
                        .mapToObj(i -> (i < 59 ? NewTask.titled("t").after("k" + (i + 1)) : NewTask.titled("root"))
                                .key("k" + i)
                                .build())
                        .toList());
        board.tasks().cancel(List.of(60L));
        clock.advance(WEEK);
        assertEquals(60, gc().tasks());
    }

    @Test
    void keepsATaskWhoseProcessesRemain() {
        long id = create(NewTask.titled("lingers").shell("true"));
        BoardInternals.of(board).supervision().pass(List.of(), new DispatchRequest(List.of(), null, 1, Set.of()));
        board.tasks().cancel(List.of(id));
        clock.advance(WEEK);
        assertSays("processes", gc().kept().get(id));
    }

    @Test
    void followsNoLinkAndFinishesWhatAKilledRunLeft() throws IOException {
        Path outside = Files.writeString(
                Files.createDirectory(folder.resolve("outside")).resolve("precious"), "x");
        Files.createSymbolicLink(
                boardLocation().logs().resolve(Long.toString(done(NewTask.titled("a")))), outside.getParent());
        clock.advance(WEEK);
        gc();
        assertTrue(Files.exists(outside));
        Path stray = log(1, 1);
        Path uncommitted = log(2, 1);
        Files.setLastModifiedTime(stray.getParent(), FileTime.fromMillis(0));
        Files.setLastModifiedTime(uncommitted.getParent(), FileTime.fromMillis(0));
        gc();
        assertFalse(Files.exists(stray));
        assertTrue(Files.exists(uncommitted));
    }

    @Test
    void givesSpaceBackAndLeavesNoTextReadable() throws IOException {
        Random random = new Random(3);
        List<Long> all = board
                .tasks()
                .createAll(IntStream.range(0, 2_000)
                        .mapToObj(i -> {
                            String word = (i % 4 == 0 ? "staying" : "zqhushhush") + random.nextInt(1 << 20);
                            return NewTask.titled(word)
                                    .key(word + "-" + i)
                                    .priority(random.nextInt(9))
                                    .body((word + " ").repeat(i % 100 == 1 ? 2_000 : random.nextInt(20)))
                                    .build();
                        })
                        .toList())
                .stream()
                .map(Task::id)
                .toList();
        assertEquals(1, board.maintenance().search("zqhushhush", 1).size());
        // Rows that grow in no order make SQLite move their neighbours between pages.
        board.claims()
                .completeAll(board.claims().claimMany(ClaimRequest.any(), all.size()).stream()
                        .filter(claim -> claim.task().title().startsWith("zq"))
                        .map(claim -> Completion.of(claim.ref()).withResult("zqhushhush ".repeat(random.nextInt(40))))
                        .toList());
        reopen();
        long size = Files.size(files.database());
        clock.advance(WEEK);
        Cleanup cleanup = board.maintenance().gc(WEEK);
        assertTrue(cleanup.scrubbed() && cleanup.databaseBytes() > size / 3);
        assertTrue(Files.size(files.database()) < size * 2 / 3);
        assertSays("staying", contents(files.database()));
        for (Path file : FileOperations.list(home)) {
            assertEquals(0, contents(file).split("hushhush", -1).length - 1, file.toString());
        }
        assertEquals(500, board.maintenance().search("staying", 1000).size());
    }

    @Test
    void saysSoWhenAReaderKeepsRemovedTextInTheWal() throws Exception {
        done(NewTask.titled("zqhushhush"));
        try (GuardedConnection reader = GuardedConnection.open(files, true, Duration.ZERO);
                Statement statement = reader.connection().createStatement();
                Board impatient = opener().patience(Duration.ofMillis(100)).open()) {
            statement.execute("BEGIN");
            statement.execute("SELECT COUNT(*) FROM tasks");
            assertFalse(impatient.maintenance().gc(Duration.ZERO).scrubbed());
            assertThrows(TryLaterException.class, impatient.maintenance()::compact);
        }
        assertSays("zqhushhush", contents(files.wal()));
        board.maintenance().compact();
        assertFalse((contents(files.wal()) + contents(files.database())).contains("zqhushhush"));
    }
}
