package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardCopy;
import io.kanban.BoardDamagedException;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import io.kanban.Lane;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import io.kanban.testing.MovableClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class CopyTest extends PostgresTestBase {
    private final MovableClock clock = new MovableClock();

    @Test
    void aBoardGoesToTheServerAndBackUnchanged() throws IOException {
        Board first = file("first");
        Claim open = fill(first);
        Path log = BoardInternals.of(first).boardLocation().logFile(1, 1);
        Files.createDirectories(log.getParent());
        Files.writeString(log, "output");
        Board server = server();
        BoardCopy there = Kanban.copy(first, server);
        assertEquals(
                List.of(1_505L, 1L, 1L, 1L),
                List.of(there.tasks(), there.comments(), there.attachments(), there.logs()));
        assertFalse(there.sourceChanged());
        Board last = file("last");
        Kanban.copy(server, last);

        assertEquals(rows("first"), rows("last"));
        for (Board copy : List.of(server, last)) {
            assertEquals(first.stats().counts(), copy.stats().counts());
            assertArrayEquals(new byte[] {0, -1, 7}, copy.tasks().attachmentContent(1, "bytes"));
            assertEquals(
                    "output",
                    Files.readString(BoardInternals.of(copy).boardLocation().logFile(1, 1)));
            assertEquals(1, copy.lanes().list().stream().filter(Lane::paused).count());
            long cursor = copy.events().latestId();
            assertEquals(first.events().latestId(), cursor);
            assertEquals(
                    TaskStatus.DONE, copy.claims().complete(open.ref(), "late").status());
            assertEquals(TaskStatus.READY, copy.tasks().get("child").status());
            assertEquals(2, copy.tasks().comment(1, "more").id());
            assertEquals(
                    3,
                    copy.claims().claim(ClaimRequest.any()).orElseThrow().run().id());
            assertEquals(1_506, copy.tasks().create(task("new")).id());
            assertEquals(
                    cursor + 1,
                    copy.events().since(cursor).findFirst().orElseThrow().id());
        }
    }

    @Test
    void theIdsOfRemovedTasksAreNotGivenOutAgain() {
        Board source = file("source");
        source.tasks().createAll(List.of(task("kept"), task("removed")));
        source.tasks().cancel(List.of(2L));
        source.tasks().comment(1, "newest event");
        clock.advance(Duration.ofDays(2));
        source.maintenance().gc(Duration.ofDays(1));
        Board target = server();
        assertEquals(1, Kanban.copy(source, target).tasks());
        assertEquals(3, target.tasks().create(task("new")).id());
    }

    @Test
    void aTargetInUseOrRunningWorkersAreRefused() {
        Board source = file("source");
        source.tasks().create(NewTask.builder().shell("true").build());
        Board target = server();
        target.lanes().pause("theirs");
        assertEquals(
                "board_not_empty",
                assertThrows(ConflictException.class, () -> Kanban.copy(source, target))
                        .code());
        assertThrows(InvalidInputException.class, () -> Kanban.copy(target, target));
        BoardInternals.of(source).supervision().pass(List.of(), new DispatchRequest(List.of(), null, 1, Set.of()));
        assertEquals(
                "workers_running",
                assertThrows(ConflictException.class, () -> Kanban.copy(source, file("new")))
                        .code());
    }

    @Test
    void aCopyThatReadsBackWrongLeavesTheTargetEmpty() {
        Board source = file("source");
        source.tasks().comment(source.tasks().create(task("t")).id(), "text");
        Board target = server();
        query(
                "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.text = 'spoilt'; RETURN NEW; END $$;"
                        + " CREATE TRIGGER spoil BEFORE INSERT ON comments FOR EACH ROW EXECUTE FUNCTION spoil()");
        assertEquals(
                "copy_differs",
                assertThrows(BoardDamagedException.class, () -> Kanban.copy(source, target))
                        .code());
        assertEquals(List.of(), query("SELECT id FROM tasks"));
        query("DROP TRIGGER spoil ON comments");
        assertEquals(1, Kanban.copy(source, target).comments());
    }

    @Test
    void aLostAttachmentStopsTheCopy() throws IOException {
        Board source = file("source");
        long id = source.tasks().create(task("t")).id();
        Files.delete(source.tasks().attach(id, "a", new byte[1]).path().orElseThrow());
        assertEquals(
                "attachment_unreadable",
                assertThrows(KanbanException.class, () -> Kanban.copy(source, server()))
                        .code());
        assertEquals(List.of(), query("SELECT id FROM tasks"));
    }

    @Test
    void aWriteToTheSourceDuringTheCopyIsReported() throws Exception {
        Board source = file("source");
        source.tasks().create(task("t"));
        Board target = server();
        Turnstile turnstile = closing(new Turnstile(this, "tasks"));
        Future<BoardCopy> copy = turnstile.hold(() -> Kanban.copy(source, target));
        source.tasks().create(task("late"));
        turnstile.open();
        assertTrue(get(copy).sourceChanged());
        assertEquals(1, get(copy).tasks());
    }

    private Claim fill(Board board) {
        Tasks tasks = board.tasks();
        board.lanes()
                .set("slow", lane -> lane.limit(2).command(List.of("echo", "ü")).lease(Duration.ofHours(1)));
        board.lanes().pause("slow");
        board.lanes().setResource("gpu", 3);
        tasks.create(NewTask.titled("é'\"\\ 🙂")
                .body("x".repeat(1 << 20))
                .label("l")
                .env("A", "b")
                .priority(-5)
                .build());
        board.claims().complete(board.claims().claimTask(1, ClaimRequest.any()).ref(), "result");
        tasks.comment(1, "note");
        tasks.attach(1, "bytes", new byte[] {0, -1, 7});
        tasks.archive(List.of(1L));
        long running =
                tasks.create(NewTask.titled("running").resource("gpu").build()).id();
        tasks.create(
                NewTask.titled("child").key("child").after(running).afterAny(1).build());
        tasks.create(NewTask.titled("idea").triage(true).build());
        tasks.create(NewTask.titled("later")
                .notBefore(clock.instant().plusSeconds(60))
                .build());
        tasks.createAll(Collections.nCopies(
                1_500, NewTask.titled("bulk").batch("b").after(4).build()));
        return board.claims().claimTask(running, ClaimRequest.any());
    }

    private List<String> rows(String name) {
        return store(temporary.resolve(name).toString(), LONG)
                .read(tx -> Tables.content(tx.format()).stream()
                        .map(Table::name)
                        .flatMap(table ->
                                Sql.of(tx).list("SELECT * FROM " + table + " ORDER BY 1, 2", CopyTest::text).stream())
                        .toList());
    }

    private static String text(ResultSet row) throws SQLException {
        StringBuilder text = new StringBuilder();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            text.append(row.getObject(i)).append('|');
        }
        return text.toString();
    }

    private Board file(String name) {
        return closing(Kanban.at(temporary.resolve(name)).clock(clock).openOrCreate());
    }

    private Board server() {
        return closing(at(cluster.url(schema)).clock(clock).openOrCreate());
    }
}
